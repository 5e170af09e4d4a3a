package search

import (
	"slices"
	"strconv"

	"github.com/clonegate/clonegate/internal/explore"
)

// offer is something that a visitor might do next, in one step or in a few that go together.
type offer struct {
	// name is the same whenever the same thing is on offer, and group for all that is done alike to controls that look alike.
	name, group string
	on          subject
	steps       []explore.Step
	waitMs      int64
	// repeats marks one step taken many times, for as long as it has an effect.
	repeats bool
	// late marks what is best left to the end of a journey: it seals the network, or undoes what has been built up.
	late bool
}

const (
	maxKeys = 30
	// repeatCount reaches the last bucket of a block's count, and the end of most short lists.
	repeatCount = 8
	// maxTimerMs is the longest wait for a timer.
	maxTimerMs = 10 * 60_000
)

// offers lists all that can be done now.
func (w *walk) offers() (all []offer) {
	pages := map[string]explore.Candidate{}
	for _, c := range w.sight.Controls {
		if c.IsPage {
			pages[c.Frame] = c
		}
	}
	known := map[string]bool{}
	for _, c := range w.sight.Controls {
		on := w.subjectFor(c)
		// Of many twins, the first, one in the middle and the last stand for all.
		if !known[on.key] {
			known[on.key] = true
			all = append(all, w.offersOn(c, on, pages[c.Frame])...)
		}
	}
	return append(all, w.browserOffers()...)
}

func (w *walk) offersOn(c explore.Candidate, on subject, page explore.Candidate) (all []offer) {
	add := func(name string, steps ...explore.Step) *offer {
		last := steps[len(steps)-1]
		all = append(all, offer{name: on.key + " " + name, group: on.group + " " + last.Do, on: on, steps: steps, late: last.Seal(true) != "" || last.Resets()})
		return &all[len(all)-1]
	}
	key := func(name string) explore.Step { return explore.Step{On: c, Do: explore.Key, Text: name} }
	keys := slices.Concat(w.sight.Keys[:min(maxKeys, len(w.sight.Keys))], explore.Keys)
	for _, step := range explore.StepsFor(c, page) {
		switch {
		case c.TakesValue() && (step.Do == explore.Fill || step.Do == explore.Select):
		case step.Do == explore.Key:
			for _, name := range keys {
				add("key "+name, key(name))
			}
		default:
			add(step.Do+step.Text, step)
		}
		if step.Do == explore.Click && w.mayRepeat(on) {
			add("again", slices.Repeat([]explore.Step{step}, repeatCount)...).repeats = true
		}
	}
	for _, way := range explore.RareWays(c, w.sight.Controls, w.sight.Reads, w.sight.Keys) {
		add("rare "+way[0].Do+way[0].Text+way[len(way)-1].Text, way...)
	}
	if c.IsPage && slices.Contains(w.sight.Looks, explore.Modal) {
		add("close after "+w.lastGroup, key("Escape"))
		add("click outside after "+w.lastGroup, explore.Step{On: c, Do: explore.Click, Text: explore.Outside})
	}
	if !c.TakesValue() {
		return all
	}
	values := explore.Values(c, w.sight.Vocabulary)
	form := explore.FormOf(c.Frame, c.Field.Submitter, w.sight.Controls)
	others := slices.DeleteFunc(slices.Clone(form), func(other explore.Candidate) bool { return other.ID == c.ID })
	submit := explore.Step{On: explore.Candidate{Frame: c.Frame, ID: c.Field.Submitter}, Do: explore.Click}
	if button, found := w.find(submit.On); found {
		submit.On = button
	}
	for i, value := range values {
		// A page's words change with the page, and would be new offers without end.
		name := "value " + strconv.Itoa(i)
		switch {
		case len(form) > 0:
			add(name, slices.Concat(explore.FillIn(others, false), []explore.Step{c.Enter(value), submit})...)
			if i > 0 && !c.TakesText() {
				add(name+" alone", c.Enter(value))
			}
		case c.TakesText():
			add(name, c.Enter(value), key("Enter"))
		default:
			add(name, c.Enter(value))
		}
	}
	if len(form) > 1 && form[0].ID == c.ID {
		add("empty form", append(explore.FillIn(form, true), submit)...)
	}
	isText := func(c explore.Candidate) bool { return c.TakesText() && c.Input != "number" }
	texts := slices.DeleteFunc(slices.Clone(form), func(c explore.Candidate) bool { return !isText(c) })
	for _, text := range w.sight.Vocabulary.BoundaryTexts() {
		name := "length " + strconv.Itoa(len(text))
		switch {
		case len(form) == 0 && isText(c):
			add(name, c.Enter(text), key("Enter"))
		case len(texts) > 0 && texts[0].ID == c.ID:
			// One field's refusal can hide another's, so the form is also sent with its last field empty.
			var steps []explore.Step
			for _, field := range texts {
				if field.Input == "email" || field.Input == "url" {
					steps = append(steps, explore.FillIn([]explore.Candidate{field}, false)...)
				} else {
					steps = append(steps, field.Enter(text))
				}
			}
			if len(texts) > 1 {
				steps = append(steps, submit, texts[len(texts)-1].Enter(""))
			}
			add(name, append(steps, submit)...)
		}
	}
	if c.TakesText() && len(values) > 0 {
		for _, name := range []string{"Enter", "Escape", "Tab", "ArrowDown"} {
			add("then "+name, c.Enter(w.otherValue(c, values)), key(name))
		}
	}
	return all
}

// otherValue is one that a field accepts and does not have yet, so that entering it can be told from leaving it.
func (w *walk) otherValue(c explore.Candidate, values []string) string {
	if values[0] != explore.AnyText {
		return values[0]
	}
	words := []string{"Bread", "Apples", "Rice", "Coffee"}
	at := len(w.trail.Steps) % len(words)
	if words[at] == c.Field.Value {
		at = (at + 1) % len(words)
	}
	return words[at]
}

// browserOffers are what a visitor does with the browser itself.
func (w *walk) browserOffers() (all []offer) {
	add := func(name string, step explore.Step, waitMs int64) {
		all = append(all, offer{name: name, group: step.Do, steps: []explore.Step{step}, waitMs: waitMs})
	}
	moves := 0
	for i, step := range w.trail.Steps {
		switch {
		case step.Do == explore.Back:
			moves--
		case slices.Contains(w.trail.features[i+1], movedOn):
			moves++
		}
	}
	template := explore.Template(w.sight.Address)
	if moves > 0 {
		add("back from "+template, explore.Step{Do: explore.Back}, w.settleMs)
		add("reload "+template, explore.Step{Do: explore.Reload}, w.settleMs)
	}
	if n := len(w.trail.Steps); n > 0 && w.trail.Steps[n-1].Do == explore.Back {
		add("forward", explore.Step{Do: explore.Forward}, w.settleMs)
	}
	if due := w.sight.NextTimerMs; due > 0 && due <= maxTimerMs {
		add("wait after "+w.lastGroup, explore.Step{Do: explore.Wait}, due+explore.ActionMs)
	}
	if page := slices.IndexFunc(w.sight.Controls, func(c explore.Candidate) bool { return c.IsPage }); page >= 0 && w.sight.Window.RangeY > 0 {
		screens := strconv.Itoa(min(maxScreens, w.sight.Window.RangeY/max(1, w.sight.Window.Height)))
		add("scroll "+template+screens, explore.Step{On: w.sight.Controls[page], Do: explore.Scroll, Y: w.sight.Window.RangeY}, 0)
	}
	return all
}
