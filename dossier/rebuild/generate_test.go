package rebuild_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild"
)

func smallApp(routes string) map[string]string {
	return map[string]string{
		"package.json": `{"scripts": {"start": "node app.js"}, "dependencies": {"express": "^5.1", "zod": "~4.0.1"}}`,
		"app.js":       "const express = require('express');\nconst app = express();\napp.use(express.json());\n" + routes + "\napp.listen(process.env.PORT);\n",
	}
}

var _ = Describe("Generate", func() {
	It("refuses without evidence, with an open case, and over a folder", func(ctx SpecContext) {
		Expect(rebuild.Generate(ctx, GinkgoT().TempDir(), rebuild.Options{})).Error().To(MatchError(dossier.ErrNoEvidence))
		app := ingested(ctx, "", smallApp("// TODO: check the caller\napp.get('/', (req, res) => res.json(1));"))
		Expect(rebuild.Generate(ctx, app, rebuild.Options{})).Error().To(MatchError(ContainSubstring("still open")))
		Expect(os.ReadDir(filepath.Dir(app))).To(HaveLen(1))
		Expect(os.Mkdir(app+"-rebuild", 0o755)).To(Succeed())
		Expect(rebuild.Generate(ctx, app, rebuild.Options{})).Error().To(MatchError(ContainSubstring("already exists")))
	})

	It("writes contracts and a warning for an app that cannot run", func(ctx SpecContext) {
		app := ingested(ctx, "", smallApp("app.get('/a-b', (req, res) => res.json(1));\napp.get('/A/b', (req, res) => res.json(2));"))
		result, err := rebuild.Generate(ctx, app, rebuild.Options{Program: "/nowhere/clonegate"})
		Expect(err).NotTo(HaveOccurred())
		Expect(result).To(And(HaveField("Complete", false), HaveField("Warning", ContainSubstring("node_modules is missing"))))
		Expect(os.ReadDir(filepath.Join(result.OutputDir, "spec/contracts"))).To(HaveLen(2))
		Expect(filepath.Join(result.OutputDir, ".claude/agents/test-verifier.md")).NotTo(BeAnExistingFile())
		Expect(read(result.OutputDir, "package.json")).To(ContainSubstring(`"express": "5.1.0"`))
		Expect(rebuild.Verify(ctx, result.OutputDir, rebuild.VerifyOptions{})).To(HaveField("Unproven", ContainElement(ContainSubstring("no visible test"))))

		By("failing closed without its program")
		GinkgoT().Setenv("PATH", "")
		code, _ := hook(result.OutputDir, "PreToolUse", `{"tool_name":"Write","tool_input":{"file_path":"notes.txt"}}`)
		Expect(code).To(Equal(2))
	})

	It("logs in, also where deleting an account takes a login", func(ctx SpecContext) {
		app := ingested(ctx, "", smallApp(`
const users = [];
// The cap makes a loop of registrations fail instead of hang.
app.post('/users', (req, res) => res.status(users[3000] ? 503 : 201).json({ id: users.push({ name: req.body.name, password: req.body.password }) }));
app.post('/login', (req, res) => users.some((user) => user.name === req.body.name && user.password === req.body.password)
  ? res.cookie('session', 'on').json({}) : res.status(401).json({}));
app.delete('/users/:id', (req, res) => res.sendStatus(req.headers.cookie === 'session=on' ? 204 : 401));`))
		install(app)
		result := generated(ctx, app, rebuild.Options{})
		Expect(result).To(And(HaveField("Complete", true), HaveField("UnrunnableTests", BeEmpty())))
		Expect(read(result.OutputDir, "tests/visible/delete-users-id.test.js")).To(ContainSubstring("with no credentials answers 401"))
	})

	It("gives a parameter what it is for a sibling route, where a wrong one ends the app", func(ctx SpecContext) {
		app := ingested(ctx, "", smallApp(`
const posts = new Map();
app.post('/posts', (req, res) => { const slug = 'p' + Math.random().toString(36).slice(2); posts.set(slug, req.body.title); res.status(201).json({ post: { slug } }); });
app.get('/posts/:post', (req, res) => posts.has(req.params.post) ? res.json({ slug: req.params.post, title: posts.get(req.params.post) }) : res.sendStatus(404));
app.put('/posts/:post', (req, res) => posts.has(req.params.post) ? res.json({ changed: posts.set(req.params.post, req.body.title).has(req.params.post) }) : process.exit(1));`))
		install(app)
		Expect(generated(ctx, app, rebuild.Options{}).Unproven).To(BeEmpty())
	})

	It("finds fields by watching and in examples, and waits for an app that is starting", func(ctx SpecContext) {
		files := smallApp(`
const started = Date.now();
app.use((req, res, next) => Date.now() < started + 300 ? res.sendStatus(503) : next());
const form = { tide: ['ebb', 'flood'], berth: ['north'] };
const fits = (sent) => Object.entries(form).every(([name, allowed]) => allowed.includes(sent[name]));
app.post('/arrivals', (req, res) => fits(req.body) ? res.json('noted') : res.sendStatus(400));
app.post('/tolls', (req, res) => btoa(req.body.voucher) === 'Sy00NzEx' ? res.json('paid') : res.sendStatus(400));`)
		files[".dossier/config.json"] = `{"examples": ["tolls.har"]}`
		files["tolls.har"] = `{"log": {"entries": [{"request": {"method": "POST", "url": "https://example.com/tolls", "postData": {"text": "{\"voucher\": \"K-4711\"}"}}}]}}`
		app := ingested(ctx, "", files)
		install(app)
		Expect(rebuild.Generate(ctx, app, rebuild.Options{})).To(HaveField("Complete", true))
	})

	It("counts only what it can trust", func(ctx SpecContext) {
		files := smallApp(`
const { z } = require('zod');
const pair = z.string().max(2);
pair.parse('ab'); if (pair.safeParse('abc').success) process.exit(1);
app.post('/pairs', (req, res) => res.json(pair.safeParse(req.body.pair).success));
app.get('/rounding', (req, res) => res.json(0.1 + 0.2));
app.get('/library', express.static('.'));
app.use(require('./reports'));`)
		files["reports.js"] = "module.exports = require('express').Router().get('/reports', (req, res) => res.status(500).json('no database'));"
		app := ingested(ctx, "", files)
		install(app)
		Expect(dossier.FlagBug(app, "GET /rounding does not round")).Error().NotTo(HaveOccurred())
		state, _ := dossier.Load(app)
		Expect(dossier.Resolve(app, state.Cases[0].ID, dossier.Bug, "")).Error().NotTo(HaveOccurred())
		result, err := rebuild.Generate(ctx, app, rebuild.Options{})
		Expect(err).NotTo(HaveOccurred())

		Expect(result.Survivors).To(ConsistOf(HaveField("Outcome", "did not start")))
		Expect(result.WeakTests).To(ConsistOf(HaveField("File", "tests/weak/get-library.test.js")))
		Expect(result.UntestedRoutes).To(ConsistOf(HaveField("Route", "GET /rounding"), HaveField("Route", "GET /library"), HaveField("Route", "GET /reports")))
		Expect(result.Complete).To(BeFalse())
		Expect(read(result.OutputDir, "spec/contracts/get-rounding.md")).To(ContainSubstring("does not round"))
		Expect(read(result.OutputDir, ".claude/locks.json")).To(MatchRegexp(`"untested": \[\s+"reports.js"\s+\]`))
	})
})
