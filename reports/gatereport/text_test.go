package gatereport_test

import (
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/reports/gatereport"
)

func formatted[T any](format func(io.Writer, T) error, report T) string {
	GinkgoHelper()
	var out strings.Builder
	Expect(format(wording.Writer{Writer: &out, Terms: settings.FlagTerms}, report)).To(Succeed())
	return out.String()
}

func gateReport(verdict gate.Verdict) *gate.Report {
	traffic := gate.Traffic{Requests: 2, Origins: 1}
	return &gate.Report{
		Verdict: verdict, Compare: gate.Strict, Compared: 120, BaselinePasses: gate.Both[int]{Live: 3, Replay: 3},
		Sides:    gate.Both[gate.Side]{Live: gate.Side{Name: "live", URL: "https://shop.example/"}, Replay: gate.Side{Name: "replay", URL: "https://shop.example/"}},
		Coverage: gate.Coverage{Scroll: 100, MotionSettled: 80, StableFields: 99, Interaction: 50, ListenerExecution: 7},
		Network:  gate.Both[gate.Traffic]{Live: traffic, Replay: traffic},
		Timeline: []gate.Moment{{Checkpoint: "0 s"}, {Checkpoint: "1 s", AtMs: 1000}},
	}
}

func gateField(kind gate.Kind, target, property, live, replay string) gate.Field {
	return gate.Field{
		Field: string(kind) + ":" + target, Kind: kind, Target: target, Property: property, Live: live, Replay: replay, Checkpoint: "1 s", Checkpoints: []string{"1 s"},
	}
}

func failedGate() *gate.Report {
	report := gateReport(gate.Fail)
	box, screen := gateField(gate.Layout, "#price", "box", "0 0 50 20", "0 0 60 20"), gateField(gate.Pixels, "viewport", "", "#000000", "#ffffff")
	box.Follows, box.Carried, screen.Follows, screen.Note = "text:#price", 4, "text:#price", "9 pixels differ, within 3x3 at 0, 0"
	report.Residual = []gate.Field{gateField(gate.Text, "#price", "", "10 EUR", "99 EUR"), box, screen, gateField(gate.DOM, "#banner", "", "", "<p>\x1b[2JSale")}
	return report
}

func incompleteGate() *gate.Report {
	report, noise := gateReport(gate.Incomplete), gateField(gate.Text, "#stock", "", "4", "4")
	noise.Side, noise.Passes = "live", &gate.Both[[]string]{Live: []string{"4", "4", "3"}, Replay: []string{"4", "4", "4"}}
	report.Unstable = []gate.Field{noise}
	report.SuggestedAllows = []gate.Allow{{Selector: "#stock", Kinds: []gate.Kind{gate.Text, gate.Pixels}, Category: "server-variation"}, {Field: `console:a "b"`, Category: "server-variation"}}
	return report
}

const (
	gateSidesText = `
  live       https://shop.example/
  replay     a fresh capture, not kept (pass --out to keep it)
`
	gateCoverageText = `
Coverage
  scroll              100%
  motion_settled       80%
  stable_fields        99%
  interaction          50%
  listener_execution    7%
  network             live 2 requests to 1 origin; replay 2 requests to 1 origin
`
)

var _ = Describe("GateText", func() {
	It("writes a PASS with what was allowed, perturbed and unused", func() {
		report, stock, title := gateReport(gate.Pass), gateField(gate.Text, "#stock", "", "4", "3"), gateField(gate.Text, "#mode", "", "a", "b")
		stock.AllowedBy, title.Control = &gate.Allow{Category: "server-variation", Rationale: "orders come in"}, gate.HooksControl
		report.Allowed, report.Perturbed, report.UnusedAllows = []gate.Field{stock}, []gate.Field{title}, []gate.Allow{{Selector: "#ad"}}
		Expect(formatted(gatereport.Text, report)).To(Equal("PASS  no difference in 120 readings at 2 checkpoints, over 3 + 3 passes, except 1 allowed field" + gateSidesText +
			"\nAllowed\n  `#stock` text at 1 s: live \"4\", replay \"3\"; server-variation: orders come in\n" +
			"\nPerturbed by clonegate itself\n  `#mode` text at 1 s: plain \"a\", hooked \"b\"\n" + gateCoverageText +
			"\nNote: the allow entry for #ad covered nothing; remove it if the difference is gone.\n"))
	})

	It("writes a FAIL by cause, with no terminal escapes", func() {
		Expect(formatted(gatereport.Text, failedGate())).To(Equal("FAIL  the replay differs in 4 fields" + gateSidesText + "\nDifferences\n" +
			"  `#price` text at 1 s: live \"10 EUR\", replay \"99 EUR\"\n" +
			"    so `#price` box at 1 s: live \"0 0 50 20\", replay \"0 0 60 20\"\n" +
			"    so the screen at 1 s: 9 pixels differ, within 3x3 at 0, 0\n" +
			"    and 4 more that probably follow from it\n" +
			"  `#banner` element at 1 s: live none, replay \"<p>\\u001b[2JSale\"\n" + gateCoverageText))
	})

	It("writes an INCOMPLETE with the entries that would settle it", func() {
		Expect(formatted(gatereport.Text, incompleteGate())).To(Equal("INCOMPLETE  no difference was proven, but 1 unstable and 0 unobserved fields leave it open" + gateSidesText +
			"\nUnstable: one side's own passes disagree\n  `#stock` text at 1 s: live gave \"4\" and then \"3\"\n" + gateCoverageText + `
If this variation is expected, add this to clonegate.yaml with your reasons, and pass it with --config:

allow:
  - selector: "#stock"
    kinds: [text, pixels]
    category: server-variation
    rationale: ""
  - field: "console:a \"b\""
    category: server-variation
    rationale: ""
`))
	})

	It("speaks of perturbation only if it was measured", func() {
		report := gateReport(gate.Pass)
		Expect(formatted(gatereport.Text, report)).NotTo(ContainSubstring("erturb"))
		report.Perturbed = []gate.Field{}
		Expect(formatted(gatereport.Text, report)).To(ContainSubstring("Perturbation was measured, and none was found."))
	})
})

func shardRun() *config.Report {
	return &config.Report{Verdict: gate.Incomplete, Shard: "1/2", Pages: []config.Result{
		{Name: "/", Verdict: gate.Pass, Report: gateReport(gate.Pass)}, {Name: "/cart", Verdict: config.NotRun},
	}}
}

var _ = Describe("GateRunText", func() {
	It("writes a line for each page, and judges unused entries over the whole run", func() {
		run := shardRun()
		run.Verdict, run.Pages = gate.NoVerdict, append(run.Pages, config.Result{Name: "/help", Verdict: gate.NoVerdict, Error: "it did not load"})
		run.Pages[0].Report.UnusedAllows, run.UnusedAllows = []gate.Allow{{Selector: "#ad"}}, []config.Entry{{Allow: gate.Allow{Selector: "#old"}, Line: 9}}
		Expect(formatted(gatereport.RunText, run)).To(Equal(`NO_VERDICT  3 pages: 1 without a verdict, 1 passed, 1 not run
  PASS        /: no difference in 120 readings at 2 checkpoints, over 3 + 3 passes
  NO_VERDICT  /help: it did not load

Note: this is shard 1/2; join every shard's JSON with ` + "`clonegate merge`" + ` for the verdict on all pages.
Note: the allow entry for #old on line 9 covered nothing on any page; remove it if the difference is gone.
`))
	})
})

var _ = Describe("A gate's JUnit", func() {
	It("is green for a PASS alone", func() {
		Expect(formatted(gatereport.JUnit, gateReport(gate.Pass))).To(ContainSubstring(`name="clonegate" tests="1" failures="0" errors="0"`))
		Expect(formatted(gatereport.JUnit, failedGate())).To(ContainSubstring(`name="clonegate" tests="3" failures="3" errors="0"`))
		Expect(formatted(gatereport.JUnit, gateReport(gate.Incomplete))).To(ContainSubstring(`name="clonegate" tests="1" failures="0" errors="1"`))
	})

	It("is not green while pages are missing", func() {
		Expect(formatted(gatereport.RunJUnit, shardRun())).To(ContainSubstring(`name="clonegate" tests="2" failures="0" errors="1"`))
	})
})
