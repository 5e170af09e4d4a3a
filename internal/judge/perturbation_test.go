package judge

import (
	"errors"
	"image"

	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
)

// controlled judges a copy that is the same as its reference, and adds one control.
func controlled(kind Control, plain []*pass.Result, result *pass.Result, all ...Option) *Report {
	e := comparison{live: plain, replay: plain}
	report := judged(e, all...)
	addControls(report, e, optionsOf(all...), []*ControlPass{{kind, plain, result}})
	return report
}

var _ = g.Describe("The hooks control", func() {
	noisy := []*pass.Result{pricedPass("1"), pricedPass("2"), pricedPass("3")}

	g.It("lists what the hooks changed, and leaves the verdict", func() {
		report := controlled(HooksControl, noisy[:1], pricedPass("9"))
		Expect(report.Verdict).To(Equal(Pass))
		Expect(report.Perturbed).To(ConsistOf(And(HaveField("Field", "text:#price"), HaveField("Control", HooksControl))))
	})

	g.It("lists a field only if it matches no plain pass", func() {
		Expect(controlled(HooksControl, noisy, pricedPass("3")).Perturbed).To(And(BeEmpty(), Not(BeNil())))
		Expect(controlled(HooksControl, noisy, pricedPass("4")).Perturbed).To(ConsistOf(HaveField("Note", ContainSubstring("own noise"))))
		Expect(controlled(HooksControl, noisy, pricedPass("4"), Allowing(allowField("text:#price"))).Perturbed).To(BeEmpty())
	})

	g.It("claims nothing if its pass crashed", func() {
		report := controlled(HooksControl, noisy[:1], &pass.Result{Address: "http://shop.test/", Stopped: errors.New("the page crashed")})
		Expect(report.Perturbed).To(BeNil())
		Expect(report.Verdict).To(Equal(Incomplete))
	})
})

var _ = g.Describe("The clock control", func() {
	check := func(driven, alone *pass.Result, all ...Option) *Report {
		return controlled(ClockControl, []*pass.Result{driven}, alone, all...)
	}
	still := func() *pass.Result { return stillPass(shop("0")) }
	canvas := func(reading string) *pass.Result {
		return stillPass(documentOf(having(having(element("canvas", "gl"), evidence.Canvas, "", reading), evidence.Layout, "box", "0 0 40 40")))
	}
	dot := func(x int) []byte { return screenshot(patch{image.Rect(x, 10, x+4, 14), 255}) }
	const painted = "40x40, 9% painted"

	g.DescribeTable("withholds a PASS from",
		func(driven, alone *pass.Result, field, note string) {
			report := check(driven, alone)
			Expect(report.Verdict).To(Equal(Incomplete))
			Expect(report.Unobserved).To(ConsistOf(HaveField("Note", ContainSubstring("clock: real"))))
			Expect(report.Perturbed).To(ContainElement(And(HaveField("Field", field), HaveField("Note", note))))
		},
		g.Entry("frozen text", still(), pricedPass("0", "3", "10", "30", "80"), "text:#price", frozenNote),
		g.Entry("text that comes to rest elsewhere", still(), pricedPass("0", "0", "5", "5", "5"), "text:#price", differsNote),
		g.Entry("content that never comes", stillPass(documentOf(line("title", "Lamps", 0))), still(), "dom:#price", "it exists on one clock only"),
		g.Entry("a blank canvas", canvas("40x40, blank"), canvas(painted), "canvas:#gl", blankNote),
		g.Entry("blank WebGL", canvas(painted), showing(canvas("40x40, blank"), dot(10)), "pixels:#gl", blankNote),
		g.Entry("frozen WebGL", showing(canvas(painted), dot(5)), showing(canvas("40x40, blank"), dot(5), dot(5), dot(10), dot(15), dot(20)), "pixels:#gl", frozenNote),
	)

	blinking := stillPass(documentOf(having(line("price", "on", 0), evidence.Text, "", "on", "between checkpoints", "off")))
	g.DescribeTable("finds nothing in",
		func(driven, alone *pass.Result) {
			report := check(driven, alone)
			Expect(report.Perturbed).To(And(BeEmpty(), Not(BeNil())))
			Expect(report.Verdict).To(Equal(Pass))
		},
		g.Entry("a still page", still(), still()),
		g.Entry("motion on both clocks", pricedPass("0", "3", "10", "30", "80"), pricedPass("1", "4", "12", "33", "85")),
		g.Entry("a slow load", still(), pricedPass("", "", "wait", "0", "0")),
		g.Entry("a timer just after the last checkpoint", still(), pricedPass("0", "0", "0", "0", "1")),
		g.Entry("a blink that is on at every checkpoint", blinking, stillPass(documentOf(line("price", "off", 0)))),
		g.Entry("WebGL that only the hooks can read", showing(canvas(painted), dot(10)), showing(canvas("40x40, blank"), dot(10))),
	)

	g.It("leaves out the server's noise, and what is allowed", func() {
		Expect(controlled(ClockControl, []*pass.Result{stillPass(shop("1")), stillPass(shop("2"))}, stillPass(shop("3"))).Perturbed).To(BeEmpty())
		Expect(check(still(), stillPass(shop("3")), Allowing(allowField("text:#price"))).Verdict).To(Equal(Pass))
	})

	g.It("claims nothing if its pass ended early", func() {
		report := check(still(), pricedPass("0", "0"))
		Expect(report.Perturbed).To(BeNil())
		Expect(report.Verdict).To(Equal(Incomplete))
	})
})

var _ = g.Describe("On the real clock", func() {
	verdict := func(live, replay *pass.Result) Verdict {
		e := evidenceOf(live, live, replay, replay)
		e.realClock = true
		return judged(e).Verdict
	}
	erring := func(steps ...int) *pass.Result {
		result := stillPass(shop("0"))
		for _, step := range steps {
			result.Checkpoints[step].Errors = []string{"boom"}
		}
		return result
	}
	animated := func(keyframes, easing string) *pass.Result {
		still := shop("0")
		return passOf(documentOf(line("title", "Lamps", 0), having(line("price", "0", 1), evidence.Motion, "animation easing", easing, "animation keyframes", keyframes)), still, still)
	}

	g.It("a side that is steadily ahead neither fails nor passes", func() {
		Expect(verdict(pricedPass("0", "3", "10", "30", "80"), pricedPass("1", "4", "11", "31", "81"))).To(Equal(Incomplete))
		Expect(verdict(pricedPass("a", "a", "a", "b", "b"), pricedPass("a", "a", "b", "b", "b"))).To(Equal(Incomplete))
		Expect(verdict(erring(1), erring(2))).To(Equal(Incomplete))
		Expect(verdict(animated("fade", "ease"), animated("slide", "linear"))).To(Equal(Incomplete))
		moved := func(x int) []byte { return screenshot(patch{image.Rect(x, 0, x+4, 4), 255}) }
		Expect(verdict(showing(pricedPass("0", "0", "0"), moved(0), moved(9), moved(20)), showing(pricedPass("0", "0", "0"), moved(1), moved(11), moved(22)))).To(Equal(Incomplete))
	})

	g.It("a lasting difference fails", func() {
		Expect(verdict(pricedPass("0", "3", "9", "9", "9"), pricedPass("1", "4", "8", "8", "9"))).To(Equal(Fail))
		Expect(verdict(erring(), erring(2))).To(Equal(Fail))
		Expect(verdict(animated("fade", "ease"), animated("fade", "linear"))).To(Equal(Fail))
		Expect(verdict(erring(), showing(erring(), screenshot(patch{image.Rect(0, 0, 4, 4), 255})))).To(Equal(Fail))
	})
})
