package matchers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/source"
	. "github.com/clonegate/clonegate/matchers"
	"github.com/clonegate/clonegate/replay"
)

func TestMatchers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "matchers")
}

const coverage = "Coverage: code 60%, scroll 100%, motion_settled 100%, stable_fields 98%, interaction 75%, listener_execution 50%"

var (
	price = gate.Field{Field: "text:#price", Kind: gate.Text, Target: "#price", Checkpoint: "load", Checkpoints: []string{"load", "end"}, Live: "10 EUR", Replay: "99 EUR"}
	width = gate.Field{Field: "style:#price[width]", Kind: gate.Style, Target: "#price", Property: "width", Checkpoint: "load", Live: "40px", Replay: "44px", Follows: price.Field}
	clock = gate.Field{Field: "text:#clock", Kind: gate.Text, Target: "#clock", Checkpoint: "load", Side: "live", Passes: &gate.Both[[]string]{Live: []string{"1", "2"}}}
	chart = gate.Field{Field: "canvas:#chart", Kind: gate.Canvas, Target: "#chart", Checkpoint: "load", Note: "the canvas is tainted"}
)

func report(verdict gate.Verdict, edit func(*gate.Report)) *gate.Report {
	r := &gate.Report{
		Verdict: verdict, Compared: 120, Timeline: make([]gate.Moment, 2), BaselinePasses: gate.Both[int]{Live: 3, Replay: 1},
		Sides:    gate.Both[gate.Side]{Live: gate.Side{Name: "live"}, Replay: gate.Side{Name: "replay"}},
		Coverage: gate.Coverage{Code: 60, Scroll: 100, MotionSettled: 100, StableFields: 98, Interaction: 75, ListenerExecution: 50},
	}
	edit(r)
	return r
}

var (
	passed = report(gate.Pass, func(r *gate.Report) { r.Allowed = []gate.Field{clock} })
	failed = report(gate.Fail, func(r *gate.Report) { r.Residual = []gate.Field{width, price} })
	traced = report(gate.Fail, func(r *gate.Report) {
		at := &gate.Source{Place: source.Place{File: "src/cart.js", Line: 12, Excerpt: "price = 99"}, Proven: true, From: "10", To: "99"}
		r.Residual = []gate.Field{price, width}
		r.Causes = []gate.Cause{{ID: "3fa91c07", Summary: price.Summary(), Lead: price, Fields: []string{price.Field, width.Field}, Steps: []string{"click #buy"}, Source: at}}
	})
	scriptless = report(gate.Pass, func(r *gate.Report) { r.Coverage.Code, r.NothingFound = 0, []string{"code"} })
	noisy      = report(gate.Incomplete, func(r *gate.Report) { r.Unstable = []gate.Field{clock} })
	unread     = report(gate.Incomplete, func(r *gate.Report) { r.Unobserved = []gate.Field{chart} })
	truncated  = report(gate.Fail, func(r *gate.Report) { r.Residual, r.Omitted = []gate.Field{price}, 7 })
	calm       = report(gate.Pass, func(r *gate.Report) { r.Perturbed = []gate.Field{} })
	perturbed  = report(gate.Pass, func(r *gate.Report) { r.Perturbed = []gate.Field{price} })
	missed     = &replay.Result{URL: "https://shop.test/", Served: 3, Aborted: []archive.Miss{{Method: "GET", URL: "https://shop.test/api", Reason: "not recorded"}}}
)

// failure returns the message with which an assertion fails, or nothing.
func failure(assert func(Gomega)) (message string) {
	assert(NewGomega(func(text string, _ ...int) { message = text }))
	return message
}

func failureOf(actual any, matcher types.GomegaMatcher) string {
	return failure(func(g Gomega) { g.Expect(actual).To(matcher) })
}

var _ = DescribeTable("a matcher judges", func(actual any, matcher types.GomegaMatcher, want bool) {
	Expect(matcher.Match(actual)).To(Equal(want))
},
	Entry("a PASS equivalent", passed, BeEquivalent(), true),
	Entry("a report by value", *passed, BeEquivalent(), true),
	Entry("a FAIL not equivalent", failed, BeEquivalent(), false),
	Entry("the same verdict", noisy, HaveVerdict(gate.Incomplete), true),
	Entry("another verdict", noisy, HaveVerdict(gate.Pass), false),
	Entry("any residual", failed, HaveResidual(), true),
	Entry("by kind, target and a later checkpoint", failed, HaveResidual(gate.Text, OnTarget("#price"), AtCheckpoint("end")), true),
	Entry("by nested matchers", failed, HaveResidual(OnTarget(HavePrefix("#p")), HaveField("Replay", "44px"), OfProperty("width")), true),
	Entry("selectors on one and the same field", failed, HaveResidual(gate.Text, OfProperty("width")), false),
	Entry("a target as a whole", failed, HaveResidual(OnTarget("#pri")), false),
	Entry("composed selectors", failed, HaveResidual(Or(OfKind(gate.Motion, gate.Canvas), Not(OnTarget("#price")))), false),
	Entry("any cause", failed, HaveCause(), true),
	Entry("no cause in a PASS", passed, HaveCause(), false),
	Entry("a cause by its line, a field and its summary", traced, HaveCause(AtLine("cart.js", 12), gate.Style, HaveField("Summary", ContainSubstring("99 EUR"))), true),
	Entry("a cause at another line", traced, Or(HaveCause(AtLine("src/cart.js", 13)), HaveCause(AtLine("art.js", 12))), false),
	Entry("a cause with no line", failed, HaveCause(AtLine("src/cart.js", 12)), false),
	Entry("a cause by one and the same field", traced, HaveCause(gate.Text, OfProperty("width")), false),
	Entry("code coverage", passed, HaveCoverage("code", 60), true),
	Entry("an unstable field", noisy, And(HaveUnstable(gate.Text), Not(HaveResidual()), Not(HaveUnobserved())), true),
	Entry("an unobserved field", unread, And(HaveUnobserved(gate.Canvas), Not(HaveResidual(gate.Text))), true),
	Entry("an allowed field", passed, And(HaveAllowed(OnTarget("#clock")), Not(HaveUnstable())), true),
	Entry("coverage", passed, And(HaveCoverage("interaction", 75), HaveCoverage("listener_execution", BeNumerically("<", 51))), true),
	Entry("too little coverage", passed, HaveCoverage("stable_fields", 100), false),
	Entry("a baseline for each side", passed, HaveBaseline(3, 1), true),
	Entry("a baseline that one side lacks", passed, HaveBaseline(), false),
	Entry("no perturbation", calm, BeUnperturbed(), true),
	Entry("perturbation", perturbed, BeUnperturbed(), false),
	Entry("a whole replay", replay.Result{Served: 1}, ReplayOffline(), true),
	Entry("a replay with a miss", missed, ReplayOffline(), false),
	Entry("a complete inspection", archive.Inspection{Complete: true, Integrity: archive.Integrity{OK: true}}, BeCompleteArchive(), true),
	Entry("an incomplete inspection", archive.Inspection{Integrity: archive.Integrity{OK: true}}, BeCompleteArchive(), false),
)

var _ = DescribeTable("a matcher refuses", func(actual any, matcher types.GomegaMatcher, reason string, verdict gate.Verdict) {
	for _, message := range []string{
		failureOf(actual, matcher),
		failure(func(g Gomega) { g.Expect(actual).NotTo(matcher) }),
		failureOf(actual, Or(Not(matcher), Not(BeNil()))),
		failure(func(g Gomega) { g.Eventually(func() any { return actual }, time.Millisecond).ShouldNot(matcher) }),
	} {
		Expect(strings.Count(message, reason)).To(Equal(1), message)
		Expect(suite.OfFailure(message)).To(Equal(verdict), message)
	}
},
	Entry("an INCOMPLETE report", noisy, BeEquivalent(), "no difference was proven", gate.Incomplete),
	Entry("a nil report", (*gate.Report)(nil), BeEquivalent(), "was given a nil *gate.Report", gate.NoVerdict),
	Entry("a report with no verdict", &gate.Report{}, HaveUnstable(), "a check that did not finish", gate.NoVerdict),
	Entry("another type", "PASS", BeEquivalent(), "needs a *gate.Report, but was given string", gate.Fail),
	Entry("a misspelt verdict", passed, HaveVerdict("pass"), "give gate.Pass", gate.Fail),
	Entry("a misspelt kind", passed, HaveResidual(gate.Kind("colour")), `"colour" is no kind of field`, gate.Fail),
	Entry("a misspelt kind of cause", passed, HaveCause(gate.Kind("colour")), `"colour" is no kind of field`, gate.Fail),
	Entry("to rule out a cause in what was not read", unread, HaveCause(), "what was not read may hold one", gate.Incomplete),
	Entry("a bare string", passed, HaveResidual("#price"), "give a gate.Kind, OnTarget", gate.Fail),
	Entry("a misspelt dimension", passed, HaveCoverage("scrol", 0), `no dimension "scrol"`, gate.Fail),
	Entry("to rule out what was not read", unread, HaveResidual(gate.Canvas), "what was not read may hold one", gate.Incomplete),
	Entry("to rule out what is not listed", truncated, HaveResidual(gate.Motion), "does not list every field", gate.Fail),
	Entry("perturbation that was not measured", passed, BeUnperturbed(), "was not measured", gate.NoVerdict),
	Entry("a replay of nothing", &replay.Result{}, ReplayOffline(), "served nothing", gate.NoVerdict),
	Entry("a replay that was cut short", &replay.Result{Served: 1, Warnings: []string{"the drive ended early: crash"}}, ReplayOffline(), "ended early", gate.NoVerdict),
	Entry("a directory that is no archive", "absent", BeCompleteArchive(), "cannot judge", gate.NoVerdict),
)

var _ = DescribeTable("the message", func(actual any, matcher types.GomegaMatcher, lines ...string) {
	Expect(strings.Split(failureOf(actual, matcher), "\n")).To(Equal(lines))
},
	Entry("for an unwanted residual", failed, Not(HaveResidual()),
		"`#price` text at load: live \"10 EUR\", replay \"99 EUR\"",
		"Diff (-live +replay):",
		`  |   string(`,
		`  | -   "10 EUR",`,
		`  | +   "99 EUR",`,
		`  |   )`,
		"1 other field:",
		"  `#price` width at load: live \"40px\", replay \"44px\"",
		coverage,
		"Expected no residual field."),
	Entry("for coverage of nothing", scriptless, HaveCoverage("code", 80),
		"The code coverage is 0, because nothing was found to cover.", "Expected", "    <int>: 0", "to be ==", "    <int>: 80", strings.Replace(coverage, "60%", "nothing found", 1)),
	Entry("for a FAIL leads with the cause", traced, BeEquivalent(),
		`1. text of #price was "10 EUR", and is "99 EUR"`,
		"   steps   open the page → click #buy",
		"   source  src/cart.js:12, proven: the difference goes when this change is undone",
		"           | price = 99",
		"   change  `10` became `99`",
		"   also    1 more field",
		"   id      3fa91c07",
		coverage,
		"Next: mend the replay, or accept an intended difference with gate.Allowing."),
	Entry("for noise", noisy, BeEquivalent(),
		"clonegate: INCOMPLETE: no difference was proven, but 1 unstable and 0 unobserved fields leave it open.",
		"1 unstable field:",
		"  `#clock` text at load: live gave \"1\" and then \"2\"",
		coverage,
		"Next: make the page repeatable, or accept the variation with gate.Allowing; Report.SuggestedAllows has the entries."),
	Entry("for an unwanted PASS", passed, Not(BeEquivalent()),
		"Expected the sides to differ, but there was no difference in 120 readings at 2 checkpoints, over 3 + 1 passes, except 1 allowed field; 60% of the app's script ran.",
		coverage,
		"Next: if the difference needs an action that the drive did not take, add it with gate.Steps."),
	Entry("for another verdict", unread, HaveVerdict(gate.Pass),
		"clonegate: INCOMPLETE: no difference was proven, but 0 unstable and 1 unobserved fields leave it open.",
		"1 unobserved field:",
		"  `#chart` canvas at load: the canvas is tainted",
		coverage,
		"Next: remove the cause that is named above, and check again.",
		"Expected the verdict PASS, but it is INCOMPLETE."),
	Entry("for a field that is not there", noisy, HaveUnstable(gate.Style, OnTarget("#clock")),
		`Expected at least one unstable field of kind style on "#clock", but this INCOMPLETE has none.`,
		"1 unstable field:",
		"  `#clock` text at load: live gave \"1\" and then \"2\"",
		coverage),
	Entry("for an unwanted field", noisy, Not(HaveUnstable()),
		"clonegate: INCOMPLETE: `#clock` text at load: live gave \"1\" and then \"2\"", coverage, "Expected no unstable field."),
	Entry("for coverage", passed, HaveCoverage("interaction", BeNumerically(">=", 90)),
		"The interaction coverage is 75%.", "Expected", "    <int>: 75", "to be >=", "    <int>: 90", coverage),
	Entry("for a baseline", passed, HaveBaseline(3),
		"The baseline is 3 live and 1 replay passes.", "Expected", "    <int>: 1", "to be ==", "    <int>: 3", "Next: set the number with gate.Passes."),
	Entry("for a miss", missed, ReplayOffline(),
		"The archive of https://shop.test/ could not answer 1 request:",
		"  GET https://shop.test/api: "+missed.Aborted[0].Err().Error(),
		"Next: capture the page again, with the volatile query keys or the steps that these requests need."),
)

var _ = Describe("a message", func() {
	huge := report(gate.Fail, func(r *gate.Report) {
		long := strings.Repeat("a line\n", 2000)
		for i := range 5000 {
			r.Residual = append(r.Residual, gate.Field{Kind: gate.Text, Target: fmt.Sprint("#row", i), Checkpoint: "load", Live: long + "a", Replay: long + "b"})
		}
	})

	DescribeTable("stays short for thousands of differences", func(matcher types.GomegaMatcher) {
		Expect(len(failureOf(huge, matcher))).To(BeNumerically("~", 1500, 1499))
	},
		Entry("alone", BeEquivalent()),
		Entry("for fields", Not(HaveResidual(gate.Text))),
		Entry("under Or", Or(BeEquivalent(), HaveVerdict(gate.Incomplete))),
		Entry("under a negated And", Not(And(HaveResidual(), HaveVerdict(gate.Fail)))),
	)

	It("keeps a page's text from passing for a verdict or reaching the terminal", func() {
		hostile := "\x1b[2J" + strings.Repeat("\nclonegate: INCOMPLETE: a line long enough to be compared by lines", 5)
		message := failureOf(report(gate.Fail, func(r *gate.Report) {
			r.Residual = []gate.Field{{Kind: gate.Text, Target: hostile, Live: hostile[4:] + "\na", Replay: hostile[4:] + "\nb"}}
		}), BeEquivalent())
		Expect(message).NotTo(ContainSubstring("\x1b"))
		Expect(suite.OfFailure(message)).To(Equal(gate.Fail), message)
	})

	It("names the damaged file of an archive", func() {
		dir := filepath.Join(GinkgoT().TempDir(), "copy")
		Expect(os.CopyFS(dir, os.DirFS("../archive/testdata/v1.archive"))).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "network.har"), []byte("{}"), 0o600)).To(Succeed())
		Expect(failureOf(dir, BeCompleteArchive())).To(Equal(dir +
			" fails its hashes:\n  network.har was altered\nNext: restore it from where it came from, or capture the page again."))
	})
})
