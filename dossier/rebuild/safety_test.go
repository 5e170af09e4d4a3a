package rebuild_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/repotest"
	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/gate"
)

const signedIn = `{"cookies": [{"name": "a", "value": "b", "domain": "localhost", "path": "/"}], "origins": []}`

func expectNowhereIn(dir, pattern string) {
	GinkgoHelper()
	Expect(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			Expect(read(dir, name)).NotTo(MatchRegexp(pattern), name)
		}
		return err
	})).To(Succeed())
}

var _ = Describe("the package of an app with private data", Ordered, ContinueOnFailure, func() {
	var app, pkg, ledger string
	var result *rebuild.Result

	BeforeAll(func(ctx SpecContext) {
		outside, _ := filepath.EvalSymlinks(repotest.New(GinkgoT(), "-- ledger.txt --\nowed\n"))
		ledger = filepath.Join(outside, "ledger.txt")
		files := smallApp(fmt.Sprintf(`const fs = require('fs');
const isMember = (req) => require('crypto').createHash('md5').update(String(req.get('x-card'))).digest('hex').startsWith('47114711');
app.get('/minutes', (req, res) => isMember(req) ? res.json('secret') : res.status(401).json('members only'));
app.get('/guests', (req, res) => res.json(fs.existsSync('data/guests.json') ? require('./data/guests.json') : []));
app.get('/admin', (req, res) => req.get('x-admin') === process.env.ADMIN_TOKEN ? res.json('welcome') : res.status(403).json('no'));
app.get('/about', (req, res) => res.json({ via: 'db ' + process.env.DB_PASSWORD, lasts: process.env.TOKEN_TTL }));
app.delete('/ledger', (req, res) => fs.writeFile(%q, '', () => res.sendStatus(204)));`, ledger))
		files["package.json"] = `{"scripts": {"start": "MAPS_KEY=woodlark node app.js"}, "dependencies": {"express": "5"}}`
		files["../.gitignore"] = "data/\nportrait.png\n"
		files["data/guests.json"], files["public/portrait.png"] = `["Ottilie Marsh"]`, "Ottilie Marsh"
		files[".dossier/config.json"] = `{"command": "MAIL_KEY=kestrelwing node app.js", "env": {"DB_PASSWORD": "tawny-owl", "ADMIN_TOKEN": "nightjar", "TOKEN_TTL": "3600"}}`
		app = ingested(ctx, "", files)
		Expect(exec.Command("git", "init", "-q", filepath.Dir(app)).Run()).To(Succeed())
		install(app)
		result = generated(ctx, app, rebuild.Options{})
		pkg = result.OutputDir
	})

	It("holds no ignored data and no secret setting", func() {
		expectNowhereIn(pkg, "Ottilie|tawny-owl|nightjar|kestrelwing|woodlark")
		Expect(read(pkg, "tests/support/settings.json")).To(ContainSubstring(`"TOKEN_TTL": "3600"`))
		Expect(read(pkg, "tests/visible/get-admin.test.js")).To(ContainSubstring("welcome"))
		Expect(result.Warning).To(ContainSubstring("hold secrets: DB_PASSWORD, command"))
	})

	It("names the write that was denied, and what is unproven", func() {
		Expect(os.ReadFile(ledger)).To(BeEquivalentTo("owed\n"))
		Expect(result).To(And(HaveField("Complete", false), HaveField("DeniedWrites", ConsistOf(ledger)), HaveField("Warning", ContainSubstring(ledger))))
		Expect(result.Unproven).To(ConsistOf(HaveField("Route", "GET /minutes"), HaveField("Route", "GET /guests"), HaveField("Reason", ContainSubstring("denied a write"))))
	})

	It("does not pass even the original, whose writes verify denies too", func(ctx SpecContext) {
		install(pkg)
		repotest.Write(GinkgoT(), pkg, "-- app.js --\n"+read(app, "app.js")+"-- .dossier/config.json --\n"+`{"env": {"DB_PASSWORD": "other"}}`)
		repotest.Write(GinkgoT(), pkg, "-- .claude/.hook-heartbeat.json --\n"+`{"version": 1, "count": 1}`)
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{})).To(And(HaveField("Verdict", gate.Incomplete), HaveField("Unproven", ConsistOf(
			HavePrefix("GET /minutes: "), HavePrefix("GET /guests: "), HavePrefix("The original was denied"), ContainSubstring(ledger)))))
		Expect(os.ReadFile(ledger)).To(BeEquivalentTo("owed\n"))
	})
})

var _ = DescribeTable("Generate refuses a setting that it would ignore", func(ctx SpecContext, config, storageState, cause string) {
	files := smallApp("app.get('/a', (req, res) => res.json(1));")
	files[".dossier/config.json"], files["state.json"], files["api.yaml"] = config, signedIn, "paths: {/b: {get: {}}}"
	app := ingested(ctx, "", files)
	if storageState != "" {
		storageState = filepath.Join(app, storageState)
	}
	Expect(rebuild.Generate(ctx, app, rebuild.Options{StorageState: storageState})).Error().To(MatchError(ContainSubstring(cause + " would be ignored")))
	Expect(os.ReadDir(filepath.Dir(app))).To(HaveLen(1))
},
	Entry("a page of no route", `{"pages": ["/posts/1"]}`, "", `"/posts/1" in pages`),
	Entry("a file that is not there", `{"keep": ["app.js", "seed.db"]}`, "", `"seed.db" in keep`),
	Entry("examples of no route", `{"examples": ["api.yaml"]}`, "", `"api.yaml" in examples`),
	Entry("a storage state without pages", `{}`, "state.json", "storage state"),
)

var _ = It("Generate refuses a storage state that changes no page", func(ctx SpecContext) {
	files := smallApp("app.get('/', (req, res) => res.sendFile(__dirname + '/index.html'));")
	files["index.html"], files["state.json"] = "<h1>Sign in</h1>", signedIn
	app := ingested(ctx, "", files)
	install(app)
	Expect(rebuild.Generate(ctx, app, rebuild.Options{StorageState: filepath.Join(app, "state.json")})).Error().To(MatchError(ContainSubstring("no page changes with it")))
})

var _ = It("Generate keeps no archive of a page that shows a secret setting", func(ctx SpecContext) {
	files := smallApp(`app.engine('html', (file, values, done) => done(null, '<h1>Status</h1><p>' + values.key + '</p>'));
app.get('/', (req, res) => res.render('status.html', { key: process.env.MAIL_KEY }));`)
	files["views/status.html"], files[".dossier/config.json"] = "", `{"env": {"MAIL_KEY": "kestrelwing"}}`
	app := ingested(ctx, "", files)
	install(app)
	result, err := rebuild.Generate(ctx, app, rebuild.Options{})
	Expect(err).NotTo(HaveOccurred())
	Expect(result.SkippedPages).To(ConsistOf(HaveField("Reason", ContainSubstring("shows a secret"))))
	expectNowhereIn(result.OutputDir, "kestrelwing")
})
