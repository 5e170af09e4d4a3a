package gatereport_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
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
		Coverage: gate.Coverage{Code: 87, Scroll: 100, MotionSettled: 80, StableFields: 99, Interaction: 50, ListenerExecution: 7},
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

// failedCheck has a proven cause after two steps, and a suspected one at the load.
func failedCheck() *gate.Report {
	report := failedGate()
	report.Sides = gate.Both[gate.Side]{Live: gate.Side{Name: "baseline", URL: "baseline"}, Replay: gate.Side{Name: "copy", URL: "http://localhost:5173/", DevServer: "Vite"}}
	report.Accept, report.Journeys = "clonegate accept", []gate.Journey{{Name: "buy", Page: "/shop", Verdict: gate.Fail}}
	for i := range report.Residual {
		report.Residual[i].Journey = "buy"
	}
	price, banner := report.Residual[0], report.Residual[3]
	report.Causes = []gate.Cause{{
		ID: "3fa91c07", Summary: price.Summary(), Lead: price, Fields: []string{price.Field, "layout:#price", "pixels:viewport"}, Pages: []string{"/shop", "/cart"},
		Steps: []string{`type "2" in #count`, "click #buy"},
		Source: &gate.Source{
			Place: source.Place{File: "src/cart.js", Line: 12, Excerpt: "return price * count;"}, Proven: true, From: "+", To: "*",
			Context: []string{"function total() {", "  return price * count;", "}"}, FirstLine: 11,
		},
	}, {
		ID: "00c0ffee", Summary: banner.Summary(), Lead: banner, Fields: []string{banner.Field}, Pages: []string{"/shop"},
		Source: &gate.Source{Place: source.Place{File: "index.html", Line: 4, Excerpt: "<p>Sale"}, To: "<p>Sale"},
	}}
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
  code                 87%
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
		Expect(formatted(gatereport.Text, report)).To(Equal("PASS  no difference in 120 readings at 2 checkpoints, over 3 + 3 passes, except 1 allowed field; 87% of the app's script ran" + gateSidesText +
			"\nAllowed\n  `#stock` text at 1 s: live \"4\", replay \"3\"; server-variation: orders come in\n" +
			"\nPerturbed by clonegate itself\n  `#mode` text at 1 s: plain \"a\", hooked \"b\"\n" + gateCoverageText +
			"\nNote: the allow entry for #ad covered nothing; remove it if the difference is gone.\n"))
	})

	It("leads with all that is needed to act on each cause, with no terminal escapes", func() {
		Expect(formatted(gatereport.Text, failedCheck())).To(HavePrefix(strings.ReplaceAll(`FAIL  the copy differs: 2 causes
  baseline   baseline
  copy       http://localhost:5173/, a dev server (Vite)

1. text of #price was "10 EUR", and is "99 EUR"
   steps   open /shop → type "2" in #count → click #buy
   source  src/cart.js:12, proven: the difference goes when this change is undone
           | return price * count;
   change  '+' became '*'
   also    2 more fields; 2 pages: /shop, /cart
   accept  clonegate accept --cause 3fa91c07

2. #banner is new: it is "<p>\x1b[2JSale"
   steps   open /shop
   source  index.html:4, suspected: it changed, but was not shown to be the cause
           | <p>Sale
   change  '<p>Sale' was added
   accept  clonegate accept --cause 00c0ffee

If all of them are meant: clonegate accept --all

Coverage
`, "'", "`")))
	})

	It("makes causes, without ids, of residuals that have none", func() {
		Expect(formatted(gatereport.Text, failedGate())).To(Equal("FAIL  the replay differs: 2 causes" + gateSidesText + `
1. text of #price was "10 EUR", and is "99 EUR"
   steps   open the page → look at 1 s
   also    2 more fields

2. #banner is new: it is "<p>\x1b[2JSale"
   steps   open the page → look at 1 s
` + gateCoverageText))
	})

	It("reads the same from JSON", func() {
		data, err := json.Marshal(failedCheck())
		Expect(err).NotTo(HaveOccurred())
		var read *gate.Report
		Expect(json.Unmarshal(data, &read)).To(Succeed())
		for _, format := range []func(io.Writer, *gate.Report) error{gatereport.Text, gatereport.JUnit, gatereport.Markdown, gatereport.HTML} {
			Expect(formatted(format, read)).To(Equal(formatted(format, failedCheck())))
		}
	})

	It("stays short for hundreds of causes and steps", func() {
		report := failedCheck()
		report.Causes[0].Steps = strings.Fields(strings.Repeat("click ", 30) + "last")
		for i := range 300 {
			report.Causes = append(report.Causes, gate.Cause{ID: fmt.Sprint(i), Summary: "another"})
		}
		text := formatted(gatereport.Text, report)
		Expect(text).To(And(ContainSubstring("→ (24 more) → click → click → click → last\n"), ContainSubstring("15. another (id 12)\nand 287 more;")))
		Expect(strings.Count(text, "\n")).To(BeNumerically("<", 60))
	})

	It("lists the code that did not run, and gives no figure where nothing was found", func() {
		report := gateReport(gate.Pass)
		report.NothingFound, report.Journeys = []string{"interaction"}, []gate.Journey{{Name: "buy"}, {Name: "help", Skipped: true}}
		report.CodeNotRun = []gate.Code{{Place: source.Place{File: "src/undo.js", Line: 3, Excerpt: "function undo() {"}, EndLine: 40, Tokens: 200}}
		Expect(formatted(gatereport.Text, report)).To(And(
			ContainSubstring("Coverage\n  code                 87%\n    not run: src/undo.js:3-40  function undo() {\n"),
			ContainSubstring("  interaction         nothing found\n"), ContainSubstring("1 of 2 journeys: help\n"),
		))
		report.NothingFound = []string{"code"}
		Expect(formatted(gatereport.Text, report)).NotTo(ContainSubstring("87%"))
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
  PASS        /: no difference in 120 readings at 2 checkpoints, over 3 + 3 passes; 87% of the app's script ran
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

	It("has a case for each cause, with its line", func() {
		Expect(formatted(gatereport.JUnit, failedCheck())).To(And(ContainSubstring(`failures="3"`), ContainSubstring(`(src/cart.js:12, proven, id 3fa91c07)"`)))
	})

	It("is not green while pages are missing", func() {
		Expect(formatted(gatereport.RunJUnit, shardRun())).To(ContainSubstring(`name="clonegate" tests="2" failures="0" errors="1"`))
	})
})
