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
	// maxLists bounds the forms whose lists are built up, and maxListSteps the steps that add one more row.
	maxLists, maxListSteps = 2, 12
	// maxBranches bounds the words from the code that get a round of clicks.
	maxBranches = 3
	// fullList has a first, a middle and a last row.
	fullList = 3
	// maxClicked bounds the controls of one round.
	maxClicked = 8
)

// list is a number of rows to add, before each control is clicked.
type list struct {
	name string
	rows int
	// ways are the steps that should add a row, each to be tried if the one before does not.
	ways [][]rowStep
	// spared is the key of a control that is not clicked, since that would undo the state.
	spared string
}

type rowStep struct {
	archive.Action
	// opens is the group of the control that a click is there to show.
	opens string
}

// noteControls notes after which step each kind of control first showed, and whether the last step has added to the page.
func (w *walk) noteControls(before Sight) {
	if w.firstShown == nil {
		w.firstShown, w.named = map[string]int{}, map[string]bool{}
	}
	hasNew := false
	for _, c := range w.sight.Controls {
		group := groupFor(c)
		if _, known := w.firstShown[group]; !known {
			w.firstShown[group] = len(w.trail.Steps) - 1
		}
		hasNew, w.named[group+c.Name] = hasNew || !w.named[group+c.Name], true
	}
	// A dialog that closes only brings back what it covered.
	w.added = before.Stored != w.sight.Stored || hasNew && len(w.sight.Controls) > len(before.Controls)
}

// addLists follows up a form that has just added something: its list is tried with one row, and with several.
func (w *walk) addLists(on subject) {
	t := w.trail
	if w.lists == maxLists || len(t.Conditions) > 0 || !w.once("list "+on.group) {
		return
	}
	w.lists++
	needed, opens := w.shortestRow()
	all := w.row(opens, func(i int) bool { return !t.idle[i] || entersValue(t.Steps[i]) })
	ways := [][]rowStep{needed}
	if len(all) > len(needed) {
		ways = append(ways, all)
	}
	start := position{t, 1}.journey()
	w.errands = append(w.errands,
		errand{Journey: start, list: &list{name: "one of " + on.group, rows: 1, ways: ways}},
		errand{Journey: start, list: &list{name: "many of " + on.group, rows: fullList, ways: ways}})
}

// opensBranch is true if a step has sent a word from the page's code, such as a coupon, and new code has run.
func (w *walk) opensBranch(now Sight) bool {
	isLiteral := func(entry string) bool {
		return slices.ContainsFunc(now.Vocabulary.Words, func(word string) bool { return strings.HasSuffix(entry, "="+word) })
	}
	return slices.ContainsFunc(w.entered, isLiteral) && slices.ContainsFunc(now.Blocks, func(block uint64) bool { return !w.blocks[block] })
}

// addBranch has each other control clicked in the state that such a word leads to, which the next value would end.
func (w *walk) addBranch(on subject, entered string) {
	if w.branches == maxBranches || len(w.trail.Conditions) > 0 || !w.once("branch "+entered) {
		return
	}
	w.branches++
	row, _ := w.shortestRow()
	w.errands = append(w.errands, errand{Journey: position{w.trail, 1}.journey(), list: &list{name: entered, rows: 1, ways: [][]rowStep{row}, spared: on.key}})
}

// shortestRow returns the last step with those that it needs, and what the clicks among them open.
func (w *walk) shortestRow() (row []rowStep, opens map[int]string) {
	opens = map[int]string{}
	w.need(len(w.trail.Steps)-1, opens)
	return w.row(opens, func(i int) bool { _, isNeeded := opens[i]; return isNeeded }), opens
}

func entersValue(step archive.Action) bool {
	return step.Do == explore.Fill || step.Do == explore.Select
}

// need adds a step to needed, with the one that showed its control and the last value that each field got before it.
func (w *walk) need(i int, needed map[int]string) {
	if _, known := needed[i]; known {
		return
	}
	needed[i] = ""
	on := w.subjects[i]
	if opener, known := w.firstShown[on.group]; known && opener >= 0 && opener < i && w.trail.Steps[opener].On != nil {
		w.need(opener, needed)
		if w.trail.Steps[opener].Do == explore.Click {
			needed[opener] = on.group
		}
	}
	filled := map[string]bool{}
	for k := i - 1; k >= 0 && !entersValue(w.trail.Steps[i]); k-- {
		if key := w.subjects[k].key; entersValue(w.trail.Steps[k]) && !filled[key] {
			filled[key] = true
			w.need(k, needed)
		}
	}
}

func (w *walk) row(opens map[int]string, has func(i int) bool) (row []rowStep) {
	var steps []archive.Action
	for i, step := range w.trail.Steps {
		if step.On != nil && has(i) {
			steps, row = append(steps, step), append(row, rowStep{opens: opens[i]})
		}
	}
	for i, step := range explore.Renumber(steps, w.trail.Steps) {
		row[i].Action = step
	}
	return row
}

// build adds a list's rows, each with other words, and clicks each control.
func (w *walk) build(l list) error {
	row := l.ways[0]
	for n := range l.rows {
		for _, step := range row {
			if n > 0 && slices.ContainsFunc(w.sight.Controls, func(c explore.Candidate) bool { return groupFor(c) == step.opens }) {
				continue
			}
			if step.Do == explore.Fill && step.Text != "" && !strings.ContainsFunc(step.Text, func(r rune) bool { return !unicode.IsLetter(r) }) {
				step.Text += strings.Repeat("s", n)
			}
			if err := w.take(step.Action, w.subjectOf(step.Action)); err != nil {
				return err
			}
		}
		if n == 0 && !w.added && len(l.ways) > 1 {
			w.errands = append(w.errands, errand{Journey: position{w.trail, 1}.journey(), list: &list{name: l.name, rows: l.rows, ways: l.ways[1:]}})
			return nil
		}
		row = row[max(0, len(row)-maxListSteps):]
	}
	return w.clickAll(l.name, l.spared)
}

// clickAll clicks each control twice, in two rounds so that each also follows those after it. What seals or clears comes last.
func (w *walk) clickAll(state, spared string) error {
	// Buttons with no class differ only in their names.
	kindOf := func(o offer) string {
		if control := o.steps[0].On; groupOf(control.Label) == "button" {
			return o.group + control.Name
		}
		return o.group
	}
	for round, late := range []bool{false, false, true} {
		done := map[string]bool{}
		for len(done) < maxClicked {
			offers := w.offers()
			at := slices.IndexFunc(offers, func(o offer) bool {
				step := o.steps[0]
				return len(o.steps) == 1 && step.Do == explore.Click && step.Text == "" && o.late == late && !o.on.isContainer && !step.On.TakesValue() && !done[kindOf(o)] && o.on.key != spared
			})
			if at < 0 {
				break
			}
			done[kindOf(offers[at])] = true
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
