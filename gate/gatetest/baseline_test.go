package gatetest_test

import (
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

var _ = gatetest.DescribeJourneys("a baseline held to an empty page", gatetest.Journeys{
	Baseline: "../../baseline/testdata/v1",
	Site: func() string {
		return testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": "<!doctype html>"}}).URL
	},
	Options: []gate.Option{gate.AllowPrivateNetwork()},
	Should: And(HaveVerdict(gate.Fail), HaveField("Journeys", ConsistOf(Satisfy(func(j gate.Journey) bool {
		named, _ := HaveSuffix(j.Name[len(j.Name)-8:]).Match(CurrentSpecReport().LeafNodeText)
		return named
	})))),
})

var _ = It("a journey written with Playwright joins a baseline, and the search goes on from its end", func(ctx SpecContext) {
	// The code is in no literal, so no search could find it.
	shop := func(gift string) string {
		return testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": `<!doctype html><label>Voucher <input id=code></label><button id=use>Use</button>
			<button id=take hidden onclick="this.textContent = '` + gift + `'">Gift</button><script>use.onclick = () => setTimeout(() => take.hidden = btoa(code.value) != 'V0lOVEVS', 1000)</script>`,
		}}).URL
	}
	url, dir, local := shop("A lamp"), filepath.Join(GinkgoT().TempDir(), "baseline"), gate.AllowPrivateNetwork()
	steps, err := gatetest.WriteJourney(ctx, url, func(page *gatetest.JourneyPage) {
		Expect(page.Reload()).NotTo(BeNil())
		Expect(page.GetByLabel("Voucher").PressSequentially("WINTER")).To(Succeed())
		Expect(page.Locator("#use").Click()).To(Succeed())
		Expect(page.Advance(time.Second)).To(Succeed())
		Expect(page.GetByText("Gift").IsVisible()).To(BeTrue())
	}, local)
	Expect(steps, err).To(HaveExactElements(HaveField("Do", "reload"), HaveField("Text", "WINTER"), HaveField("On.Label", "#use"), HaveField("WaitMs", int64(1000))))
	Expect(baseline.Record(gatetest.Context(ctx), url, dir, local, baseline.Journey(steps...), baseline.Budget(30), gate.Seed(1))).To(HaveField("Gaps", BeEmpty()))
	Expect(gatetest.CheckBaseline(ctx, dir, shop("A bulb"), local)).To(HaveResidual(OnTarget("#take")))
})
