package sandbox

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/source"
)

// The app reports what it can see. Its port is fixed in its source.
const nosyApp = `
const fs = require('fs');
const server = require('http').createServer(async (request, response) => {
  if (request.url === '/self') return response.end('self');
  const reach = (url) => fetch(url).then((answer) => answer.text(), () => 'denied');
  const seen = { files: fs.readdirSync('.').join(' '), secret: process.env.CALLER_SECRET ?? '', address: server.address().address };
  fs.writeFileSync('written.txt', '');
  response.end(JSON.stringify({ ...seen, database: await reach(process.env.DATABASE), self: await reach('http://localhost:3000/self') }));
}).listen(3000);
`

var _ = Describe("Workspace", func() {
	var root string
	var database *httptest.Server
	var queries atomic.Int32
	manifest := &source.Package{Scripts: map[string]string{"start": "node --env-file=.env app.js"}}

	BeforeEach(func() {
		root = GinkgoT().TempDir()
		for name, text := range map[string]string{"app.js": nosyApp, ".env": "A=1", ".env.local": "A=1", "real.sqlite": ""} {
			Expect(os.WriteFile(filepath.Join(root, name), []byte(text), 0o644)).To(Succeed())
		}
		queries.Store(0)
		database = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			queries.Add(1)
			_, _ = w.Write([]byte("rows"))
		}))
		DeferCleanup(database.Close)
		GinkgoT().Setenv("CALLER_SECRET", "hush")
	})

	look := func(ctx SpecContext, config Config) (*Workspace, map[string]string) {
		config.Env = map[string]string{"DATABASE": database.URL}
		app, err := Open(ctx, root, manifest, config)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(app.Close)
		Expect(app.Start(ctx)).To(Succeed())
		response, err := http.Get(app.URL)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		var seen map[string]string
		Expect(json.NewDecoder(response.Body).Decode(&seen)).To(Succeed())
		return app, seen
	}

	It("keeps an app from secrets, real files and other servers", func(ctx SpecContext) {
		app, seen := look(ctx, Config{})
		Expect(seen).To(Equal(map[string]string{"files": "app.js", "secret": "", "address": "127.0.0.1", "database": "denied", "self": "self"}))
		Expect(queries.Load()).To(BeZero())
		Expect(app.Denied().Connections).To(ConsistOf(database.Listener.Addr().String()))
		Expect(filepath.Join(root, "written.txt")).NotTo(BeAnExistingFile())
		Expect(app.Start(ctx)).To(Succeed())
		Expect(filepath.Join(app.Dir, "written.txt")).NotTo(BeAnExistingFile())
		app.Close()
		Expect(http.Get(app.URL)).Error().To(HaveOccurred())
		Expect(app.Dir).NotTo(BeADirectory())
	})

	It("lets through the test database and the files that the configuration names", func(ctx SpecContext) {
		_, seen := look(ctx, Config{TestDatabases: []string{database.Listener.Addr().String()}, Keep: []string{"*.sqlite"}})
		Expect(seen).To(And(HaveKeyWithValue("database", "rows"), HaveKeyWithValue("files", "app.js real.sqlite")))
	})

	write := func(files map[string]string) {
		for name, text := range files {
			Expect(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755)).To(Succeed())
			Expect(os.WriteFile(filepath.Join(root, name), []byte(text), 0o644)).To(Succeed())
		}
	}
	answering := func(expression string) string {
		return "const fs = require('fs'); const seen = " + expression + ";\n" +
			"require('http').createServer((request, response) => response.end(JSON.stringify({ seen }))).listen(process.env.PORT);"
	}

	It("leaves out data that git ignores, and a database by any name", func(ctx SpecContext) {
		write(map[string]string{
			"app.js":     answering("fs.readdirSync('data').concat(fs.readdirSync('data/uploads')).join(' ')"),
			".gitignore": "uploads/\n", "data/.gitignore": "*.json\n!seed.json\n*.js\n",
			"data/client.ts": "", "data/rows.js": "",
			"data/users.json": "", "data/seed.json": "", "data/client.js": "", "data/uploads/passport.png": "", "data/store": "SQLite format 3\x00rows",
		})
		_, seen := look(ctx, Config{})
		Expect(seen).To(HaveKeyWithValue("seen", ".gitignore client.js client.ts seed.json uploads"))

		app, err := Open(ctx, root, manifest, Config{Command: `node -e "require('./data/users')"`})
		Expect(err).NotTo(HaveOccurred())
		defer app.Close()
		Expect(app.Start(ctx)).To(MatchError(ContainSubstring("data/users.json was left out of the copy")))
	})

	It("runs a workspace package from the copy", func(ctx SpecContext) {
		write(map[string]string{
			"app.js": answering("require('store')"), "node_modules/.keep": "",
			"packages/store/index.js": "require('fs').writeFileSync(__dirname + '/rows.json', ''); module.exports = 'stored';",
		})
		Expect(os.Symlink("../packages/store", filepath.Join(root, "node_modules/store"))).To(Succeed())
		_, seen := look(ctx, Config{})
		Expect(seen).To(HaveKeyWithValue("seen", "stored"))
		Expect(filepath.Join(root, "packages/store/rows.json")).NotTo(BeAnExistingFile())
	})

	It("hides a real .env file from an app that knows its path", func(ctx SpecContext) {
		write(map[string]string{"app.js": answering(fmt.Sprintf("(() => { try { return fs.readFileSync(%q, 'utf8'); } catch (error) { return error.code; } })()", filepath.Join(root, ".env")))})
		_, seen := look(ctx, Config{})
		Expect(seen).To(HaveKeyWithValue("seen", "ENOENT"))
	})

	It("hides ignored data from an app that knows its path, in the rest of a monorepo too", func(ctx SpecContext) {
		root, _ = filepath.EvalSymlinks(root)
		write(map[string]string{"package.json": "{}", ".gitignore": "rows.json\n", "store/rows.json": "real", "store/seed.json": "seed", "shop/rows.json": "real"})
		write(map[string]string{"shop/app.js": answering(fmt.Sprintf(`['store/rows.json', 'store/seed.json', 'shop/rows.json'].map((name) => {
			try { return fs.readFileSync(%q + '/' + name, 'utf8'); } catch (error) { return error.code; } }).join(' ')`, root))})
		root = filepath.Join(root, "shop")
		_, seen := look(ctx, Config{})
		Expect(seen).To(HaveKeyWithValue("seen", "ENOENT seed ENOENT"))
	})

	It("asks a dev server for each route twice before anything else", func(ctx SpecContext) {
		write(map[string]string{"app.js": `const asked = [];
			require('http').createServer((request, response) => response.end(String(asked.push(request.method + request.url) && asked))).listen(process.env.PORT);`})
		app, err := Open(ctx, root, manifest, Config{})
		Expect(err).NotTo(HaveOccurred())
		defer app.Close()
		app.Warm = []string{"/a", "/b"}
		Expect(app.Start(ctx)).To(Succeed())
		Expect(http.Get(app.URL)).To(HaveHTTPBody("OPTIONS/a,OPTIONS/b,OPTIONS/a,OPTIONS/b,GET/"))
	})

	It("keeps a dev server from dropping idle routes", func(ctx SpecContext) {
		const devServer = `let state = 'kept';
			const disposeInactiveEntries = () => (state = 'lost');
			setInterval(function () { disposeInactiveEntries(); }, 1);
			require('http').createServer((request, response) => setTimeout(() => response.end(JSON.stringify({ state })), 20)).listen(process.env.PORT);`
		Expect(os.WriteFile(filepath.Join(root, "app.js"), []byte(devServer), 0o644)).To(Succeed())
		_, seen := look(ctx, Config{})
		Expect(seen).To(HaveKeyWithValue("state", "kept"))
	})

	It("turns off the badge of Next.js's dev server", func(ctx SpecContext) {
		loader, _ := filepath.Abs("../../../../fixtures/apps/node_modules/next/dist/server/config.js")
		write(map[string]string{"app.js": fmt.Sprintf("require(%q).default('phase-development-server', process.cwd()).then((config) => { %s });",
			loader, answering("JSON.stringify(config.devIndicators)"))})
		_, seen := look(ctx, Config{})
		Expect(seen).To(HaveKeyWithValue("seen", "false"))
	})

	It("gives Next.js the same key at each start, so that its cache holds", func(ctx SpecContext) {
		write(map[string]string{"app.js": answering("process.env.NEXT_SERVER_ACTIONS_ENCRYPTION_KEY")})
		app, seen := look(ctx, Config{})
		Expect(base64.StdEncoding.DecodeString(seen["seen"])).To(HaveLen(32))
		Expect(app.Start(ctx)).To(Succeed())
		Expect(http.Get(app.URL)).To(HaveHTTPBody(ContainSubstring(seen["seen"])))
	})

	It("says why a database does not start", func(ctx SpecContext) {
		app, err := Open(ctx, root, manifest, Config{Database: &Database{Start: "echo no room on $DB_PORT"}})
		Expect(err).NotTo(HaveOccurred())
		defer app.Close()
		Expect(app.Start(ctx)).To(MatchError(MatchRegexp(`(?s)in the foreground.*no room on \d+`)))
	})

	It("says why an app does not start", func(ctx SpecContext) {
		Expect(Open(ctx, root, &source.Package{Dependencies: map[string]string{"left-out": "1"}}, Config{})).Error().To(MatchError(ErrNoDependencies))
		app, err := Open(ctx, root, manifest, Config{Command: `node -e "throw new Error('no ' + 'luck')"`})
		Expect(err).NotTo(HaveOccurred())
		defer app.Close()
		Expect(app.Start(ctx)).To(MatchError(ContainSubstring("Error: no luck")))
	})
})

var _ = DescribeTable("the start command", func(scripts map[string]string, want string) {
	Expect(startCommand("", &source.Package{Scripts: scripts})).To(Equal(want))
},
	Entry("runs source, not build output", map[string]string{"start": "node dist/index.js", "dev": "tsx watch --env-file=.env src/index.ts"}, "tsx src/index.ts"),
	Entry("builds where nothing else will do", map[string]string{"start": "node dist/index.js", "build": "tsc"}, "tsc && node dist/index.js"),
	Entry("leaves out the watcher", map[string]string{"dev": "nodemon app.js"}, "node app.js"),
	Entry("uses Next.js's dev server", map[string]string{"start": "next start", "dev": "next dev --turbopack"}, "next dev"),
)

var _ = Describe("the configuration", func() {
	It("reads as editors save it", func() {
		text := "\uFEFF{\r\n\"version\": 1, \"testDatabases\": [\"postgres://me:pw@LocalHost/test\"]\r\n}\r\n"
		Expect(parseConfig([]byte(text))).To(HaveField("TestDatabases", []string{"localhost:5432"}))
	})

	It("of version 1 still opens", func() {
		Expect(ReadConfig("testdata/v1")).To(Equal(Config{
			Version: 1, Command: "node server.js", Env: map[string]string{"MODE": "test"}, TestDatabases: []string{"localhost:5432"},
			Keep: []string{"test/fixture.sqlite"}, Pages: []string{"/posts/1"}, StartSeconds: 30,
		}))
	})

	It("takes comments, trailing commas, and numbers as they are often written", func() {
		Expect(parseConfig([]byte(`{"env": {"POOL": 4, "DEBUG": false, "PREFIX": ""}, "startSeconds": "30", "keep": ["./data/"],} // ours`))).To(Equal(Config{
			Env: map[string]string{"POOL": "4", "DEBUG": "false", "PREFIX": ""}, StartSeconds: 30, Keep: []string{"data"},
		}))
	})

	DescribeTable("names the line and the fix", func(setting, message string) {
		Expect(parseConfig([]byte("{\n\"version\": 1,\n" + setting + "\n}\n"))).Error().To(MatchError(And(
			HavePrefix("line 3"), ContainSubstring(message), Not(ContainSubstring("hunter2")))))
	},
		Entry(nil, `"comand": "x"`, `"comand" is not a setting`),
		Entry(nil, `"Version": 1`, "given twice"),
		Entry(nil, `"command": " "`, "command is empty"),
		Entry(nil, `"command": null`, "must be text"),
		Entry(nil, `"command": 'x'`, "straight double quotes"),
		Entry(nil, `"command": "node src\app.js"`, "backslash"),
		Entry(nil, `"env": {"DB_PASSWORD": hunter2}`, "not valid JSON"),
		Entry(nil, `"env": {"PORT": "3000"}`, "would be ignored"),
		Entry(nil, `"env": {"A": null}`, "must be text"),
		Entry(nil, `"env": ["A=1"]`, "must be an object"),
		Entry(nil, `"keep": "a.db"`, "must be a list"),
		Entry(nil, `"keep": [""]`, "is empty"),
		Entry(nil, `"keep": ["../a.db"]`, "inside the app"),
		Entry(nil, `"pages": ["posts/1"]`, "/posts/1"),
		Entry(nil, `"testDatabases": ["db"]`, "host or port"),
		Entry(nil, `"database": {"start": "mongod"}`, "listens on $DB_PORT"),
		Entry(nil, `"database": {"start": "mongod --port $DB_PORT", "stop": "x"}`, "start and reset"),
		Entry(nil, `"accounts": [{"password": "hunter2"}]`, "fields that it signs in with"),
		Entry(nil, `"examples": ["/etc/api.har"]`, "inside the app"),
		Entry(nil, `"startSeconds": 0`, "whole number"),
	)

	It("of a later version asks for an upgrade", func() {
		Expect(parseConfig([]byte(`{"new": 1, "version": 2}`))).Error().To(MatchError(ContainSubstring("upgrade")))
	})
})
