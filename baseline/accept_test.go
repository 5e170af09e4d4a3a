package baseline_test

import (
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

var _ = Describe("Accepting one of two causes", func() {
	serve := func(edits ...string) *testsite.Site {
		files := map[string]string{
			// The dark scheme gets a journey that is served nothing more than the first.
			"/": `<!doctype html><style>@media (prefers-color-scheme: dark) { p { color: blue } }</style>
				<p id="title">Shop</p><script src="/home.js"></script><a href="/help">Help</a>`,
			// Here the cause that is traced first shows second, in the same field.
			"/help": `<!doctype html><pre id="title">Help</pre><script src="/help.js"></script>
				<script>setTimeout(() => import('/home.js'), 600)</script>`,
			"/home.js": `title.textContent += ' is open';`,
			"/help.js": `setTimeout(() => title.textContent += ' until 9', 100);`,
		}
		for path, text := range files {
			files[path] = strings.NewReplacer(edits...).Replace(text)
		}
		return testsite.Serve(GinkgoTB(), testsite.Config{Files: files})
	}

	It("holds in every journey, also where the check stopped early or the other cause came first", func(ctx SpecContext) {
		dir := filepath.Join(GinkgoT().TempDir(), "baseline")
		_, err := baseline.Record(gatetest.Context(ctx), serve().URL, dir, gate.AllowPrivateNetwork(), baseline.Budget(12), gate.Seed(1), gate.Viewport(400, 300))
		Expect(err).NotTo(HaveOccurred())
		both := serve("is open", "is shut", "until 9", "until 5")
		var meant gate.Cause
		Expect(check(ctx, dir, both).Causes).To(ContainElement(HaveField("Source.Place.File", "home.js"), &meant))

		Expect(baseline.Accept(gatetest.Context(ctx), dir, []string{meant.ID}, against(both)...)).To(HaveField("Remaining", HaveLen(1)))
		Expect(check(ctx, dir, serve("is open", "is shut"))).To(BeEquivalent())
		Expect(check(ctx, dir, both).Causes).To(ConsistOf(HaveField("Source.Place.File", "help.js")))
	})
})
