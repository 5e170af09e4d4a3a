package dossier_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/repotest"
)

var _ = Describe("Ingest", func() {
	summary := func(archive string) *dossier.IngestResult {
		result, err := dossier.Ingest(context.Background(), repotest.New(GinkgoT(), archive))
		Expect(err).NotTo(HaveOccurred())
		return result
	}

	It("names the real apps of a monorepo", func() {
		result := summary(`-- package.json --
{"workspaces": ["apps/*", "packages/*"]}
-- apps/api/package.json --
{"name": "api"}
-- apps/api/index.js --
require('express')().get('/', h); // TODO: add more
-- apps/web/package.json --
{"dependencies": {"next": "15"}}
-- apps/web/app/page.js --
export default function Home() {}
-- app/package.json --
{"dependencies": {"next": "15"}}
-- app/src/app/page.js --
export default function Home() {}
-- packages/ui/package.json --
{"name": "ui", "dependencies": {"next": "15"}}
`)
		Expect(result.MonorepoHint.Candidates).To(Equal([]string{"app", "apps/api", "apps/web"}))
		Expect(result).To(And(HaveField("Routes", 0), HaveField("OpenCases", 0), HaveField("Warning", "")))
	})

	It("names an app of a monorepo whose package.json is empty", func() {
		result := summary("-- apps/api/package.json --\n{}\n-- apps/api/index.js --\nrequire('express')().get('/', h);\n")
		Expect(result.MonorepoHint).To(HaveField("Candidates", ConsistOf("apps/api")))
	})

	It("says which frameworks it understands when it finds no route", func() {
		result := summary("-- app.js --\nconst koa = new (require('koa'))();\n")
		Expect(result.MonorepoHint).To(BeNil())
		Expect(result.Warning).To(ContainSubstring("Express and Next.js"))
	})

	It("names each file that it cannot read, and goes on", func() {
		result := summary(app("app.get('/', h);") + "-- broken.js --\n\nconst = = ;\n-- package.json --\n{\n-- huge.js --\n" + strings.Repeat("a;\n", 1<<20))
		Expect(result.Routes).To(Equal(1))
		Expect(result.Unparsed).To(ConsistOf(
			And(HaveField("File", "broken.js"), HaveField("Line", 2)),
			HaveField("Reason", ContainSubstring("package.json is not valid JSON")),
			HaveField("Reason", "huge.js is larger than 2 MiB"),
		))
	})

	It("reads configuration and tests without running them", func() {
		evidence := ingest(`-- package.json --
{"name": "shop", "devDependencies": {"jest": "29"}}
-- tailwind.config.ts --
const brand = '#f00';
export default { theme: { colors: { brand } }, plugins: [require('forms')] } satisfies Config;
-- vite.config.js --
import { defineConfig } from 'vite';
require('fs').writeFileSync('ran', '');
export default defineConfig(({ mode }) => ({ server: { port: 3000 } }));
-- styles.css --
@import "tailwindcss";
@theme { --color-ink: #111; }
-- test/cart.js --
describe('cart', () => { it('adds', () => {}); it.skip('removes', () => {}); });
-- test/setup.js --
module.exports = {};
`).Evidence
		Expect(evidence.Package.Name).To(Equal("shop"))
		Expect(evidence.BuildConfig).To(HaveExactElements(
			HaveField("Settings", HaveKeyWithValue("theme", HaveKeyWithValue("--color-ink", "#111"))),
			HaveField("Settings", And(
				HaveKeyWithValue("theme", HaveKeyWithValue("colors", HaveKeyWithValue("brand", "#f00"))),
				HaveKeyWithValue("plugins", ConsistOf(HaveKeyWithValue("$expression", "require('forms')"))))),
			HaveField("Settings", HaveKeyWithValue("server", HaveKeyWithValue("port", 3000.0))),
		))
		Expect(evidence.ExistingTests).To(Equal([]dossier.TestFile{{File: "test/cart.js", Framework: "jest", Titles: []string{"adds", "removes"}}}))
	})

	It("ties each signal to its route or component", func() {
		Expect(ingest(app(`const service = require('./service');
function mount(router) {
  // TODO: above a registration
  router.get('/a', (req, res) => {});
  router.route('/b')
    .get((req, res) => { res.end(); /* TODO: inside a chain */ })
    .put((req, res) => service.save());
}
mount(app);
// TODO: on a constant
const LIMIT = 5;
app.get('/c', (req, res) => res.json(LIMIT));`) + `-- service.js --
// TODO: in a service
exports.save = () => {};
-- Card.jsx --
export const Card = () => <div>{/* TODO: in a component */}<b /></div>;
-- vendor/lib.js --
// TODO: not ours
`).Evidence.Signals).To(ConsistOf(
			And(HaveField("Text", "TODO: above a registration"), HaveField("Routes", ConsistOf("GET /a")), HaveField("Symbol", ""), HaveField("Line", 4)),
			And(HaveField("Text", "TODO: inside a chain"), HaveField("Routes", ConsistOf("GET /b"))),
			And(HaveField("Text", "TODO: on a constant"), HaveField("Routes", ConsistOf("GET /c"))),
			And(HaveField("Text", "TODO: in a service"), HaveField("Routes", ConsistOf("PUT /b")), HaveField("Symbol", "save")),
			And(HaveField("Text", "TODO: in a component"), HaveField("Routes", BeEmpty()), HaveField("Symbol", "Card")),
		))
	})

	It("finds a credential that is checked in code that the browser gets", func() {
		Expect(ingest(`-- app/page.jsx --
'use client';
import { allows } from '../lib/gate';
export default function Page() { return <b onClick={() => allows(prompt())} />; }
-- lib/gate.js --
export function allows(pin) { return pin === '4821'; }
-- app/api/route.js --
export function POST(request) { return request.password === 'letmein1'; }
`).Evidence.Signals).To(ConsistOf(
			And(HaveField("Rule", "client-side-credential"), HaveField("Routes", ConsistOf("GET /"))),
			And(HaveField("Rule", "hard-coded-credential"), HaveField("Routes", ConsistOf("POST /api"))),
		))
	})

	It("finds a route that an earlier one hides", func() {
		Expect(ingest(app(`app.get('/users/:id', (req, res) => {});
app.get('/users/me', (req, res) => {});
app.get('/posts/:id', (req, res, next) => {});
app.get('/posts/new', (req, res) => {});`)).Evidence.Signals).To(ConsistOf(And(HaveField("Rule", "shadowed-route"), HaveField("Routes", ConsistOf("GET /users/me")))))
	})

	It("keeps no secret from the source", func() {
		state := ingest(app(`const ADMIN_PIN = '73914';
// TODO: stop using 73914 and mongodb://root:s3cr3tpw@db/shop
app.post('/login', (req, res) => res.json(req.body.password === 'open sesame'));
if (process.env.KEY === 'ghp_'+'x' || token === 'condition-secret') app.get('/debug', h);`) + `-- package.json --
{"scripts": {"start": "JWT_SECRET=script-secret node app.js"}}
-- next.config.js --
module.exports = { env: { apiKey: 'config-secret' } };
`)
		Expect(dossier.Resolve(state.Root, state.Cases[0].ID, dossier.Bug, "the password is 'note-secret'")).NotTo(BeNil())
		for _, name := range []string{"evidence.json", "cases.json"} {
			stored, err := os.ReadFile(filepath.Join(state.Root, ".dossier", name))
			Expect(err).NotTo(HaveOccurred())
			Expect(string(stored)).To(ContainSubstring("[masked]"))
			Expect(string(stored)).NotTo(MatchRegexp(`73914|s3cr3tpw|sesame|(condition|script|config|note)-secret`))
		}
	})

	It("stops when it is cancelled, and writes nothing", func() {
		dir := repotest.New(GinkgoT(), app(""))
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		Expect(dossier.Ingest(ctx, dir)).Error().To(MatchError(context.Canceled))
		Expect(filepath.Join(dir, ".dossier")).NotTo(BeADirectory())
	})
})
