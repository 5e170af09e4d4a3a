package judge

import (
	"errors"
	"fmt"
	"image"
	"math"

	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
)

var _ = g.Describe("The verdict", func() {
	g.It("is PASS when every pass agrees", func() {
		report := judged(pricedEvidence("10", "10", "10", "10"))
		Expect(report.Verdict).To(Equal(Pass))
		Expect(report.Coverage.StableFields).To(Equal(100))
		Expect(report.Perturbed).To(BeNil())
	})

	g.It("is FAIL when two steady sides differ", func() {
		report := judged(pricedEvidence("10", "10", "99", "99"))
		Expect(report.Verdict).To(Equal(Fail))
		Expect(report.Residual).To(ConsistOf(And(HaveField("Field", "text:#price"), HaveField("Live", "10"), HaveField("Replay", "99"))))
	})

	g.DescribeTable("is INCOMPLETE for noise",
		func(side string, prices ...string) {
			report := judged(pricedEvidence(prices...))
			Expect(report.Verdict).To(Equal(Incomplete))
			Expect(report.Unstable).To(ConsistOf(HaveField("Side", side)))
		},
		g.Entry("in the reference's last pass", "live", "1", "1", "2", "1", "1", "1"),
		g.Entry("in the copy's last pass", "replay", "1", "1", "1", "1", "1", "2"),
		g.Entry("that both sides share", "both", "1", "2", "1", "2"),
	)

	g.It("is FAIL for a difference beside noise", func() {
		page := func(title, price string) *pass.Result {
			return passOf(documentOf(line("title", title, 0), line("price", price, 1)))
		}
		Expect(judged(evidenceOf(page("a", "10"), page("b", "10"), page("c", "99"), page("d", "99"))).Verdict).To(Equal(Fail))
	})

	g.It("is FAIL for an element that one side lacks, and lists it once", func() {
		extra := documentOf(line("title", "Lamps", 0), element("div", "banner", line("", "Sale", 3), line("", "Now", 4)), line("price", "10", 1))
		report := judged(evidenceOf(pricedPass("10"), passOf(extra)))
		Expect(report.Verdict).To(Equal(Fail))
		Expect(fieldNames(report.Residual)).To(Equal([]string{"dom:#banner"}))
	})

	g.It("is INCOMPLETE when no side could be read at a checkpoint", func() {
		e := evidenceOf(pricedPass("10", "10"), pricedPass("10", "10"))
		e.live[0].Checkpoints[1].Root, e.replay[0].Checkpoints[1].Root = nil, nil
		Expect(judged(e).Verdict).To(Equal(Incomplete))
	})

	g.It("is INCOMPLETE when a pass ended early, whatever is allowed", func() {
		e := evidenceOf(pricedPass("10", "10"), pricedPass("10"))
		e.replay[0].Stopped = errors.New("the page crashed")
		report := judged(e, Allowing(allowField("dom:document")))
		Expect(report.Verdict).To(Equal(Incomplete))
		Expect(report.Unobserved).To(ConsistOf(HaveField("Note", "replay pass 1 ended early: the page crashed")))
	})

	g.It("is INCOMPLETE when the drive was cut short", func() {
		e := pricedEvidence("10", "10")
		e.cutShort = "the time budget ran out"
		Expect(judged(e).Verdict).To(Equal(Incomplete))
	})

	g.It("is INCOMPLETE when nothing was compared", func() {
		Expect(decide([outcomes]int{})).To(Equal(Incomplete))
		Expect(decide([outcomes]int{allowed: 5})).To(Equal(Incomplete))
	})

	g.It("is INCOMPLETE for a difference that the seeds could explain", func() {
		e := pricedEvidence("10", "99")
		e.doubt = "the seeds differ"
		report := judged(e)
		Expect(report.Verdict).To(Equal(Incomplete))
		Expect(report.Unobserved).To(ConsistOf(HaveField("Note", "the seeds differ")))
	})

	g.It("exits 0 for PASS alone", func() {
		Expect([]int{Pass.ExitCode(), Fail.ExitCode(), Incomplete.ExitCode(), Verdict("").ExitCode()}).To(Equal([]int{0, 1, 2, 3}))
	})
})

var _ = g.Describe("A tolerance", func() {
	boxed := func(box string) *pass.Result {
		return passOf(documentOf(having(line("a", "x", 0), evidence.Layout, "box", box)))
	}

	g.It("lets boxes differ by as much as it says, and no more", func() {
		half := Tolerate(Tolerance{LayoutPx: 0.5})
		Expect(judged(evidenceOf(boxed("0 0 100 20"), boxed("0.5 0 100 20")), half).Verdict).To(Equal(Pass))
		Expect(judged(evidenceOf(boxed("0 0 100 20"), boxed("0.51 0 100 20")), half).Verdict).To(Equal(Fail))
		Expect(judged(evidenceOf(boxed("0 0 100 20"), boxed("0.01 0 100 20"))).Verdict).To(Equal(Fail))
	})

	g.It("does not make words agree", func() {
		Expect(judged(evidenceOf(boxed("none"), boxed("not displayed")), Tolerate(Tolerance{LayoutPx: 5})).Verdict).To(Equal(Fail))
		Expect(judged(pricedEvidence("10", "11"), Tolerate(Tolerance{LayoutPx: 5})).Verdict).To(Equal(Fail))
	})

	g.It("is refused if it would let anything through", func() {
		for _, t := range []Tolerance{{LayoutPx: math.Inf(1)}, {LayoutPx: math.NaN()}, {Channel: 255}, {Pixels: 1280 * 720}, {Pixels: -1}} {
			_, err := gather([]Option{Tolerate(t)})
			Expect(err).To(MatchError(ContainSubstring("out of range")), "%+v", t)
		}
	})
})

var _ = g.Describe("The ledger", func() {
	g.It("lists a field once, with every checkpoint", func() {
		report := judged(evidenceOf(pricedPass("10", "10", "10"), pricedPass("10", "98", "99")))
		Expect(report.Residual).To(ConsistOf(And(HaveField("Checkpoint", "0.3 s"), HaveField("Checkpoints", []string{"0.3 s", "1 s"}), HaveField("Replay", "98"))))
	})

	g.It("bounds each kind's list, and counts the rest", func() {
		page := func(word string) *pass.Result {
			var lines []*evidence.Node
			for i := range maxPerKind + 7 {
				lines = append(lines, line(fmt.Sprint("n", i), word, i))
			}
			return passOf(documentOf(append(lines, having(element("div", "last"), evidence.Style, "color", word))...))
		}
		report := judged(evidenceOf(page("red"), page("blue")))
		Expect(report.Omitted).To(Equal(7))
		Expect(fieldNames(report.Residual)).To(And(HaveLen(maxPerKind+1), ContainElement("style:#last[color]")))
	})

	g.It("puts a cause before what follows from it", func() {
		wider := documentOf(line("title", "Lamps", 0), having(line("price", "1000", 1), evidence.Layout, "box", "0 30 140 20"))
		report := judged(evidenceOf(pricedPass("10"), showing(passOf(wider), screenshot(patch{image.Rect(0, 30, 9, 39), 255}))))
		Expect(fieldNames(report.Residual)).To(Equal([]string{"text:#price", "layout:#price[box]", "pixels:viewport"}))
		Expect(report.Residual[1:]).To(HaveEach(HaveField("Follows", "text:#price")))
	})

	g.It("rounds coverage down", func() { Expect(percent(999, 1000)).To(Equal(99)) })
})

var _ = g.Describe("Pixels", func() {
	shots := func(all ...[]byte) comparison {
		var passes []*pass.Result
		for _, shot := range all {
			passes = append(passes, showing(pricedPass("10"), shot))
		}
		return evidenceOf(passes...)
	}
	dot := func(grey uint8) patch { return patch{image.Rect(199, 119, 200, 120), grey} }
	widget := func(grey uint8) patch { return patch{image.Rect(10, 32, 30, 48), grey} }

	g.It("fail on one pixel of one shade", func() {
		report := judged(shots(screenshot(), screenshot(dot(1))))
		Expect(report.Verdict).To(Equal(Fail))
		Expect(report.Residual).To(ConsistOf(HaveField("Note", "1 pixel differs, within 1x1 at 199, 119")))
	})

	g.It("are tolerated up to the bounds, and no further", func() {
		Expect(judged(shots(screenshot(), screenshot(dot(2))), Tolerate(Tolerance{Channel: 2})).Verdict).To(Equal(Pass))
		Expect(judged(shots(screenshot(), screenshot(dot(3))), Tolerate(Tolerance{Channel: 2})).Verdict).To(Equal(Fail))
		Expect(judged(shots(screenshot(), screenshot(widget(9))), Tolerate(Tolerance{Pixels: 320})).Verdict).To(Equal(Pass))
		Expect(judged(shots(screenshot(), screenshot(widget(9))), Tolerate(Tolerance{Pixels: 319})).Verdict).To(Equal(Fail))
	})

	g.It("are unstable where a side is noisy, and still judged elsewhere", func() {
		Expect(judged(shots(screenshot(widget(1)), screenshot(widget(2)), screenshot(widget(3)), screenshot(widget(3)))).Verdict).To(Equal(Incomplete))
		Expect(judged(shots(screenshot(widget(1)), screenshot(widget(2)), screenshot(widget(3), dot(9)), screenshot(widget(3), dot(9)))).Verdict).To(Equal(Fail))
	})

	g.It("do not count chance agreement within noise as a difference", func() {
		beside := patch{image.Rect(31, 40, 32, 41), 9}
		Expect(judged(shots(screenshot(widget(1)), screenshot(widget(2)), screenshot(beside), screenshot(beside))).Verdict).To(Equal(Incomplete))
	})

	g.It("are unobserved without screenshots that can be read", func() {
		Expect(judged(shots(nil, nil)).Verdict).To(Equal(Incomplete))
		Expect(judged(shots(screenshot(), []byte("not a picture"))).Verdict).To(Equal(Incomplete))
	})

	g.It("are allowed inside the selected element only", func() {
		page := func(patches ...patch) *pass.Result {
			return showing(passOf(documentOf(line("title", "Lamps", 0), line("price", "10", 1))), screenshot(patches...))
		}
		entry := Allowing(allowSelector("#price", Pixels))
		Expect(judged(evidenceOf(page(), page(widget(9))), entry).Verdict).To(Equal(Pass))
		Expect(judged(evidenceOf(page(), page(widget(9), dot(9))), entry).Verdict).To(Equal(Fail))
		Expect(judged(evidenceOf(page(), page(widget(9))), Allowing(allowSelector("#price", Text))).Verdict).To(Equal(Fail))
	})
})
