package search

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

const (
	// maxLists bounds the forms whose lists are built up, and maxListSteps the steps that add one row.
	maxLists, maxListSteps = 2, 8
	// fullList has a first, a middle and a last row.
	fullList = 3
	// maxClicked bounds the controls of one round.
	maxClicked = 8
)

// addLists follows up a form that has just added something: its list is tried with one row, and with several.
func (w *walk) addLists(on subject) {
	t := w.trail
	if w.lists == maxLists || len(t.Conditions) > 0 || !w.once("list "+on.group) {
		return
	}
	w.lists++
	var row []archive.Action
	for i, step := range t.Steps {
		if step.On != nil && (!t.idle[i] || step.Do == explore.Fill || step.Do == explore.Select) {
			row = append(row, step)
		}
	}
	start := max(0, len(row)-maxListSteps)
	one := position{t, 1}.journey()
	one.Steps = append(one.Steps, row...)
	full := one
	for n := 2; n <= fullList; n++ {
		for _, step := range row[start:] {
			if step.Do == explore.Fill && step.Text != "" && !strings.ContainsFunc(step.Text, func(r rune) bool { return !unicode.IsLetter(r) }) {
				step.Text += strings.Repeat("s", n-1)
			}
			full.Steps = append(slices.Clip(full.Steps), step)
		}
	}
	w.errands = append(w.errands, errand{Journey: one, clicks: "one of " + on.group}, errand{Journey: full, clicks: "many of " + on.group})
}

// clickAll clicks each control twice, in two rounds so that each also follows those after it. What seals or clears comes last.
func (w *walk) clickAll(state string) error {
	for round, late := range []bool{false, false, true} {
		done := map[string]bool{}
		for len(done) < maxClicked {
			offers := w.offers()
			at := slices.IndexFunc(offers, func(o offer) bool {
				step := o.steps[0]
				return len(o.steps) == 1 && step.Do == explore.Click && step.Text == "" && o.late == late && !o.on.isContainer && !step.On.TakesValue() && !done[o.group]
			})
			if at < 0 {
				break
			}
			done[offers[at].group] = true
			for time := range 2 {
				w.round = state + strconv.Itoa(round) + strconv.Itoa(time)
				if err := w.follow(offers[at]); err != nil {
					return err
				}
				if w.trail.idle[len(w.trail.idle)-1] {
					break
				}
			}
		}
	}
	return nil
}
