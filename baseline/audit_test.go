package baseline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/gate/step"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

func recorded(ctx SpecContext, url, dir string, more ...gate.Option) *baseline.Recording {
	GinkgoHelper()
	made, err := baseline.Record(gatetest.Context(ctx), url, dir, append(more, gate.AllowPrivateNetwork(), gate.Seed(1), gate.Viewport(300, 200))...)
	Expect(err).NotTo(HaveOccurred())
	return made
}

var _ = Describe("An audit", func() {
	It("tells the faults that are noticed, reached and not reached, and hardening notices more", func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
			"/":              `<!doctype html><link rel=stylesheet href=/app.css><button id=b>Go</button><script src=/vendor/lib.js></script><script src=/app.js></script>`,
			"/app.css":       "button { width: 80px }\n.unused { width: 80px }",
			"/app.js":        "document.title = 1;\nconst unused = 2;\nb.onclick = () => { b.textContent = 3 };",
			"/vendor/lib.js": "window.version = 4",
		}})
		dir := filepath.Join(GinkgoT().TempDir(), "baseline")
		recorded(ctx, site.URL, dir, baseline.Budget(8), gate.Interact(false))
		survivors := func() (all []string) {
			site.SetOffline(true)
			defer site.SetOffline(false)
			report, err := baseline.Audit(gatetest.Context(ctx), dir)
			Expect(report, err).To(And(HaveField("Verdict", gate.Fail), HaveField("Mutants", 5), NoticeFaults(100-20*len(report.Survivors))))
			for _, m := range report.Survivors {
				all = append(all, fmt.Sprint(m.File, ":", m.Line, " ", m.Reached))
			}
			return all
		}
		Expect(survivors()).To(Equal([]string{"app.css:2 false", "app.js:2 true", "app.js:3 false"}))
		Expect(site.OfflineContacts()).To(BeZero())

		Expect(recorded(ctx, site.URL, dir, baseline.Harden(), gate.Interact(false)).Hardening).To(HaveValue(Equal(baseline.Hardening{Mutants: 5, Before: 2, After: 2})))
		Expect(recorded(ctx, site.URL, dir, baseline.Harden()).Hardening).To(HaveValue(Equal(baseline.Hardening{Mutants: 5, Before: 2, After: 3, Added: 1})))
		Expect(survivors()).To(Equal([]string{"app.css:2 false", "app.js:2 true"}))
	})
})

var _ = It("An audit finds which of several mutants shows long after it ran", func(ctx SpecContext) {
	site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
		"/":       `<!doctype html><button id=b>Go</button><script src=/app.js></script>`,
		"/app.js": "const unused = 1;\nconst late = 2;\nconst spare = 3;\nconst queue = [...`           `, late];\nb.onclick = () => { b.textContent = queue.shift() };",
	}})
	dir := filepath.Join(GinkgoT().TempDir(), "baseline")
	recorded(ctx, site.URL, dir, gate.Interact(false), baseline.Journey(slices.Repeat([]archive.Action{step.Click("#b")}, 12)...))
	Expect(baseline.Audit(gatetest.Context(ctx), dir)).To(And(HaveField("Noticed", BeNumerically(">", 0)), HaveField("Survivors", HaveExactElements(HaveField("Line", 1), HaveField("Line", 3)))))
})

var _ = Describe("A recording", func() {
	It("replays an app whose sign-in is in local storage, and holds no token", func(ctx SpecContext) {
		const token = "k3J9xQ7mP2vL8nR4tW6y"
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": `<!doctype html><body><script>document.body.append(localStorage.token ? 'Your orders' : 'Nobody')</script>`}})
		dir, state := filepath.Join(GinkgoT().TempDir(), "baseline"), filepath.Join(GinkgoT().TempDir(), "state.json")
		Expect(os.WriteFile(state, fmt.Appendf(nil, `{"cookies": [], "origins": [{"origin": %q, "localStorage": [{"name": "token", "value": %q}]}]}`, site.URL, token), 0o600)).To(Succeed())
		Expect(recorded(ctx, site.URL, dir, gate.StorageState(state)).Gaps).To(BeEmpty())
		Expect(filesIn(dir)).NotTo(ContainElement(ContainSubstring(token)))
		Expect(check(ctx, dir, site, gate.StorageState(state), gate.Passes(2))).To(BeEquivalent())
	})

	It("has a gap where the virtual clock keeps the page from loading, and no check of it passes", func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": `<!doctype html><p id=p>Loading</p><script>
			onload = () => setTimeout(() => { if (!performance.getEntriesByType('navigation')[0].responseEnd) throw Error('no timing'); p.textContent = 'Ready' }, 10)</script>`}})
		dir := filepath.Join(GinkgoT().TempDir(), "baseline")
		Expect(recorded(ctx, site.URL, dir).ExitCode()).To(Equal(2))
		Expect(check(ctx, dir, site)).To(HaveVerdict(gate.Incomplete))
	})
})
