package explore_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/explore"
)

type handlers = map[string]explore.Novelty

var lastID int

func button(name string, novelty explore.Novelty) explore.Candidate {
	lastID++
	return explore.Candidate{ID: lastID, Name: name, Shape: "button ", Clickable: true, Handlers: handlers{"click": novelty}, Facts: explore.Facts{Wording: name}}
}

func buttons(n int, prefix string, novelty explore.Novelty) (all []explore.Candidate) {
	for i := range n {
		all = append(all, button(fmt.Sprint(prefix, i), novelty))
	}
	return all
}

// playAll runs a plan to its end. page gives the candidates after the step that it is told of.
func playAll(interaction *explore.Interaction, page func(last string) []explore.Candidate) (steps []string, repeats []bool) {
	for last := ""; ; {
		step := interaction.Next(page(last))
		if step == nil {
			return steps, repeats
		}
		last = strings.Join(strings.Fields(step.Do+" "+step.Text+" "+step.On.Name), " ")
		if step.On.Name == "Sure" && step.Dialog == "" {
			interaction.Asked()
		}
		steps, repeats = append(steps, strings.TrimSpace(last+" "+step.Seal(false))), append(repeats, step.IsRepeat())
		Expect(len(steps)).To(BeNumerically("<", 2*explore.MaxSteps), "the plan does not end")
	}
}

// play leaves out the second use of each control.
func play(page func(last string) []explore.Candidate) (steps []string) {
	all, repeats := playAll(explore.NewInteraction(), page)
	for i, step := range all {
		if !repeats[i] {
			steps = append(steps, step)
		}
	}
	return steps
}

func allStepsOn(candidates ...explore.Candidate) []string {
	steps, _ := playAll(explore.NewInteraction(), func(string) []explore.Candidate { return candidates })
	return steps
}

func stepsOn(candidates ...explore.Candidate) []string {
	steps := play(func(string) []explore.Candidate { return candidates })
	return steps
}

// menuPage has items that show only straight after a click on the menu.
func menuPage(always, items []explore.Candidate) func(string) []explore.Candidate {
	return func(last string) []explore.Candidate {
		if last == "click menu" {
			return slices.Concat(always, items)
		}
		return always
	}
}

var _ = Describe("The plan", func() {
	It("runs new code before repeats, and bounds the repeats", func() {
		steps := stepsOn(append(buttons(50, "row", explore.Repeat), button("new", explore.NewCode))...)
		Expect(steps).To(HaveLen(11))
		Expect(steps[0]).To(Equal("click new"))
	})

	It("ends on a page that keeps making controls", func() {
		made := 0
		steps := play(func(string) []explore.Candidate {
			made++
			return append(buttons(2, fmt.Sprint("n", made, "-"), explore.NewCode), button("row", explore.Repeat))
		})
		Expect(steps).To(HaveLen(explore.MaxSteps))
	})

	It("is the same for the same page", func() {
		page := menuPage(append(buttons(30, "row", explore.NewHandler), button("menu", explore.NewCode)), buttons(5, "item", explore.NewCode))
		first := play(page)
		for range 20 {
			again := play(page)
			Expect(again).To(Equal(first))
		}
	})

	It("keeps a flagged control for the end, and seals its step", func() {
		steps := play(func(string) []explore.Candidate {
			return []explore.Candidate{button("Delete", explore.NewCode), button("More", explore.Repeat)}
		})
		Expect(steps).To(Equal([]string{"click More", "click Delete destructive-wording"}))
	})

	It("uses each control twice, and empties a field again", func() {
		Expect(allStepsOn(button("More", explore.NewCode), explore.Candidate{Input: "search"})).To(Equal([]string{"click More", "fill Milk", "key Enter", "click More", "fill"}))
	})

	It("gives a dialog both answers", func() {
		Expect(allStepsOn(button("Sure", explore.NewCode))).To(ContainElements("click Sure", "click Sure accepted-dialog"))
	})

	It("sends a form empty and then filled", func() {
		send := button("Go", explore.NewCode)
		send.Facts = explore.Facts{Tag: "button", Type: "submit", InForm: true}
		email := explore.Candidate{ID: -1, Input: "email", Field: explore.Field{Submitter: send.ID, Value: "x"}, Facts: explore.Facts{Tag: "input", Type: "email", InForm: true}}
		Expect(stepsOn(email, send)).To(HaveExactElements("fill ann@example.test", "focus", "fill", "click Go form-submission", "focus", "fill ann@example.test", "click Go form-submission"))
	})

	It("comes back in a fresh context for a control that was hidden before its turn", func() {
		interaction, page := explore.NewInteraction(), buttons(2, "way", explore.NewCode)
		leaves := func(last string) []explore.Candidate { return map[bool][]explore.Candidate{true: page}[last == ""] }
		first, _ := playAll(interaction, leaves)
		Expect(interaction.Unfinished()).To(BeTrue())
		interaction.Restart(false)
		second, _ := playAll(interaction, leaves)
		Expect(append(first, second...)).To(Equal([]string{"click way0", "click way1"}))
		Expect(interaction.Unfinished()).To(BeFalse())
	})

	It("opens a menu again for each of its items", func() {
		steps := play(menuPage([]explore.Candidate{button("menu", explore.NewCode)}, buttons(3, "item", explore.NewCode)))
		Expect(steps).To(Equal([]string{"click menu", "click item0", "click menu", "click item1", "click menu", "click item2"}))
	})

	It("gives up on a menu that does not open again", func() {
		opened := false
		steps := play(func(last string) []explore.Candidate {
			if last == "click menu" && !opened {
				opened = true
				return append(buttons(3, "item", explore.NewCode), button("menu", explore.Repeat))
			}
			return []explore.Candidate{button("menu", explore.NewCode)}
		})
		Expect(steps).To(Equal([]string{"click menu", "click item0", "click menu"}))
	})

	It("reaches a menu's item after the repeats are spent", func() {
		item := button("item", explore.Repeat)
		item.Shape = "li "
		steps := play(menuPage(append(buttons(9, "row", explore.Repeat), button("menu", explore.Repeat)), []explore.Candidate{item}))
		Expect(steps).To(ContainElement("click item"))
	})

	It("tries each kind of delegated control before any repeat", func() {
		var page []explore.Candidate
		for i := range 11 {
			page = append(page, explore.Candidate{ID: i + 1, Name: fmt.Sprint("act", i), Shape: fmt.Sprint("span  data-", i), Delegated: []string{"click"}})
		}
		Expect(stepsOn(page...)).To(HaveLen(11))
	})

	It("operates the second of two twins after the first has changed its name", func() {
		page := []explore.Candidate{button("Item", explore.NewCode), button("Item", explore.NewCode)}
		steps := play(func(last string) []explore.Candidate {
			if last != "" {
				page[0].Name, page[0].Handlers = "Done", handlers{"click": explore.Repeat}
			}
			return page
		})
		Expect(steps).To(Equal([]string{"click Item", "click Item", "click Done"}))
	})

	It("finishes with a dialog and closes it before it goes on", func() {
		page, dialog := []explore.Candidate{button("Open", explore.NewCode), button("Other", explore.NewCode)}, append(buttons(2, "tab", explore.NewCode), button("Close", explore.NewCode))
		for i := range 2 {
			page[i].Shape = fmt.Sprint("a ", i)
		}
		steps := play(func(last string) []explore.Candidate {
			if last == "click Open" || strings.HasPrefix(last, "click tab") {
				return slices.Concat(page, dialog)
			}
			return page
		})
		Expect(steps).To(Equal([]string{"click Open", "click tab0", "click tab1", "click Close", "click Other"}))
	})

	It("clears a list only after its rows have had their turn", func() {
		Expect(stepsOn(button("Clear completed", explore.NewCode), button("Row", explore.Repeat))).To(Equal([]string{"click Row", "click Clear completed"}))
	})

	It("shows each focus style once", func() {
		var links []explore.Candidate
		for i, look := range []string{"a", "a", "b"} {
			links = append(links, explore.Candidate{ID: i, Name: fmt.Sprint(i), Focusable: true, FocusLook: look})
		}
		Expect(stepsOn(links...)).To(Equal([]string{"focus 0", "focus 2"}))
	})

	It("leaves a control that closes until last", func() {
		Expect(stepsOn(button("Close", explore.NewCode), button("More", explore.NewCode))).To(Equal([]string{"click More", "click Close"}))
	})

	It("gives the window its width back, even at the bound", func() {
		page := explore.Candidate{IsPage: true, Handlers: handlers{"resize": explore.NewCode}}
		Expect(stepsOn(append(buttons(explore.MaxSteps-1, "b", explore.NewCode), page)...)[explore.MaxSteps-1:]).To(Equal([]string{"resize", "resize restored"}))
	})

	DescribeTable("sends",
		func(c explore.Candidate, want ...string) { Expect(stepsOn(c)).To(Equal(want)) },
		Entry("text and then Enter to a field", explore.Candidate{Input: "text"}, "fill Milk", "key Enter"),
		Entry("another option to a select", explore.Candidate{Input: "select", Field: explore.Field{Value: "S", Options: []string{"S", "M"}}}, "select M"),
		Entry("every key to a page that listens", explore.Candidate{IsPage: true, Handlers: handlers{"keyup": explore.NewCode}},
			"key ArrowRight", "key ArrowDown", "key ArrowLeft", "key ArrowUp", "key Enter", "key Space", "key Escape", "key Tab"),
		Entry("Enter to a field in a form only under a seal", explore.Candidate{Input: "text", Facts: explore.Facts{Tag: "input", Type: "text", InForm: true}}, "fill Milk", "focus", "key Enter form-submission", "focus", "fill Milk", "key Enter form-submission"),
		Entry("a hover to a field that has a style for it", explore.Candidate{Input: "select", Clickable: true, HoverStyled: true}, "hover"),
		Entry("a drag to what listens for a press", explore.Candidate{Handlers: handlers{"pointerdown": explore.NewCode}}, "click", "drag"),
		Entry("a press to what has a style for it", explore.Candidate{PressLook: "a"}, "press"),
		Entry("a play to audio or video", explore.Candidate{Input: "media"}, "play"),
		Entry("a swipe to what listens for touches", explore.Candidate{Handlers: handlers{"touchend": explore.NewCode}}, "swipe"),
	)
})

var _ = Describe("A sweep", func() {
	sweepOf := func(scroller func(step int) explore.Scroller) (steps []string, covered, total int) {
		var sweep explore.Sweep
		for len(steps) < 50 {
			do, x, y := sweep.Next(scroller(len(steps)))
			if do == "" {
				break
			}
			steps = append(steps, fmt.Sprint(do, " ", x, " ", y))
		}
		covered, total = sweep.Distance()
		return steps, covered, total
	}

	It("goes down a screen at a time, then across, and rests", func() {
		steps, covered, total := sweepOf(func(int) explore.Scroller { return explore.Scroller{RangeX: -50, RangeY: 150, Width: 100, Height: 100} })
		Expect(steps).To(Equal([]string{"scroll 0 100", "scroll 0 150", "scroll -50 150", "wait 0 0"}))
		Expect([]int{covered, total}).To(Equal([]int{200, 200}))
	})

	It("steps by what fixed bars leave uncovered", func() {
		steps, _, _ := sweepOf(func(int) explore.Scroller {
			return explore.Scroller{RangeY: 150, Width: 100, Height: 100, Top: 20, Bottom: 10}
		})
		Expect(steps).To(Equal([]string{"scroll 0 70", "scroll 0 140", "scroll 0 150", "wait 0 0"}))
	})

	It("goes back for what a bar hides that came with the scrolling", func() {
		steps, _, _ := sweepOf(func(step int) explore.Scroller {
			return explore.Scroller{RangeY: 150, Width: 100, Height: 100, Top: 20 * min(step, 1)}
		})
		Expect(steps).To(Equal([]string{"scroll 0 100", "scroll 0 80", "scroll 0 150", "wait 0 0"}))
	})

	It("ends on a page whose bars come and go", func() {
		steps, covered, total := sweepOf(func(step int) explore.Scroller {
			return explore.Scroller{RangeY: 300, Width: 100, Height: 100, Top: 90 * (step % 2), Bottom: 90 * (1 - step%2)}
		})
		Expect(len(steps)).To(BeNumerically("<", 20))
		Expect(covered).To(Equal(total))
	})

	It("follows a page that grows at its end", func() {
		steps, _, _ := sweepOf(func(step int) explore.Scroller {
			return explore.Scroller{RangeY: 100 + 100*min(1, step/2), Width: 100, Height: 100}
		})
		Expect(steps).To(Equal([]string{"scroll 0 100", "wait 0 0", "scroll 0 200", "wait 0 0"}))
	})

	It("ends on a page that creeps", func() {
		steps, _, _ := sweepOf(func(step int) explore.Scroller {
			return explore.Scroller{RangeY: 100 + 5*(step/2), Width: 100, Height: 100}
		})
		Expect(len(steps)).To(BeNumerically("<", 10))
	})
})
