package search

import (
	"errors"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// trail is a journey that has been taken, and what each of its steps gave.
type trail struct {
	archive.Journey
	// features has an entry for the load, and one for each step.
	features [][]feature
	// idle marks the steps that changed nothing and ran no script.
	idle []bool
	// lastNew counts the steps up to the last that gave the search something new.
	lastNew int
	// bounds gives the number of steps after which each block that a comparison guards first ran.
	bounds map[feature]int
	known  bool
}

// position is the state after some of a trail's steps.
type position struct {
	trail *trail
	steps int
}

func (p position) journey() archive.Journey {
	journey := p.trail.Journey
	journey.Steps, journey.Written, journey.Name = slices.Clone(journey.Steps[:p.steps]), false, ""
	return journey
}

// walk takes the steps of one journey.
type walk struct {
	*searcher
	session Session
	trail   *trail
	sight   Sight
	// learns is false when a journey is only taken again to see what it gives.
	learns bool
	memory
}

// walk takes a journey, and then whatever steps more adds. Its trail is nil if the start did not load.
func (s *searcher) walk(journey archive.Journey, learns bool, more func(*walk) error) (t *trail, err error) {
	err = s.visit(journey, func(session Session) error {
		w := &walk{searcher: s, session: session, sight: session.Sight(), learns: learns, trail: &trail{Journey: journey, bounds: map[feature]int{}}}
		if w.sight.Address == "" {
			return ErrDeadEnd
		}
		t, w.trail.Steps = w.trail, nil
		w.noteControls(w.sight)
		w.note(w.featuresOfPage(w.sight))
		for _, step := range journey.Steps {
			if err := w.take(step, w.subjectOf(step)); err != nil {
				return err
			}
		}
		return more(w)
	})
	if errors.Is(err, ErrDeadEnd) {
		err = nil
	}
	return t, err
}

// take carries out a step. One that leads out of the app or to a read that a seal left unanswered ends the journey.
func (w *walk) take(step archive.Action, on subject) error {
	step.N = len(w.trail.Steps) + 1
	if w.learns {
		w.steps++
	}
	step, err := w.session.Take(step)
	if err != nil {
		return err
	}
	before, now := w.sight, w.session.Sight()
	if now.Address == "" {
		return ErrDeadEnd
	}
	w.sight = now
	changed := w.changedParts(step, before, now)
	effective := len(changed) > 0 || len(now.Blocks) > 0 && !on.isContainer
	w.trail.Steps, w.trail.idle = append(w.trail.Steps, step), append(w.trail.idle, !effective)
	w.subjects = append(w.subjects, on)
	w.noteControls(before)
	features, sends := w.featuresOfPage(now), len(w.entered) > 0 && !entersValue(step)
	if w.learns && sends && step.On != nil && w.opensBranch(now) {
		w.addBranch(on, strings.Join(w.entered, " "))
	}
	if now.Performed {
		features = append(features, w.featuresOfStep(step, on, changed)...)
	}
	w.note(features)
	if w.learns && sends && w.added && step.On != nil {
		w.addLists(on)
	}
	if w.learns && len(changed) > 0 {
		w.addArrows(step)
	}
	if w.learns {
		w.learn(step, on, changed, effective)
	}
	if w.learns && w.Progress != nil {
		w.Progress(Progress{w.steps, len(w.trails) + 1, len(w.addresses), len(w.blocks)})
	}
	if now.Unanswered {
		return ErrDeadEnd
	}
	return nil
}

func (w *walk) note(features []feature) {
	t := w.trail
	t.features = append(t.features, features)
	for _, block := range w.sight.Bounds {
		t.bounds[feature(block)] = len(t.Steps)
	}
	if !w.learns {
		return
	}
	for _, f := range features {
		if !w.seen[f] {
			w.seen[f], w.lastFound, t.lastNew = true, w.steps, len(t.Steps)
		}
	}
	for _, block := range w.sight.Blocks {
		w.blocks[block] = true
	}
	for _, c := range w.sight.Controls {
		if !c.IsPage && (c.Clickable || c.Input != "") {
			w.controls[groupOf(c.Label)] = true
		}
	}
	// An address that a write has made may be another in each run.
	if !w.sight.Wrote {
		if len(t.Steps) == 0 {
			w.addresses[w.sight.Address] = true
		}
		w.addLinks(w.sight.Links)
	}
	if !slices.ContainsFunc(slices.Concat(t.Conditions, t.Steps), func(step archive.Action) bool { return explore.AltersAnswers(step) || step.Do == explore.Succeeding }) {
		w.addVariations(t, w.sight)
	}
	w.draws = w.draws || w.sight.Drawing && len(t.Steps) > 1
	if len(t.Steps) == 1 {
		w.addConditions(t.Start, w.sight)
	}
}

func (w *walk) learn(step archive.Action, on subject, changed []string, effective bool) {
	if len(w.trails) == 0 && step.Do == explore.Wait {
		w.learnLoad(changed)
	}
	w.record(on, step, effective, w.sight)
	if !w.sight.Unanswered && len(w.trail.Steps) < maxLength {
		for _, o := range w.offers() {
			w.see(o, position{w.trail, len(w.trail.Steps)})
		}
	}
}

// learnLoad finds when the start page comes to rest, and which of its parts never do.
func (w *walk) learnLoad(changed []string) {
	switch n := len(w.trail.Steps); {
	case n == len(explore.LoadMoments):
		for _, part := range changed {
			w.restless[part] = true
		}
	case n < len(explore.LoadMoments) && len(changed) > 0:
		w.settleMs = explore.LoadMoments[n-1]
	}
}

// maxScreens bounds a sweep, since a feed may have no end.
const maxScreens = 12

// sweep scrolls the window to its end, and then tries what else the page has not been seen under.
func (w *walk) sweep() error {
	var sweep explore.Sweep
	for range maxScreens {
		do, x, y := sweep.Next(w.sight.Window)
		if do != explore.Scroll {
			break
		}
		if err := w.take(archive.Action{Do: do, X: x, Y: y, WaitMs: explore.ScrollMs}, subject{group: "sweep"}); err != nil {
			return err
		}
	}
	covered, total := sweep.Distance()
	w.swept.Scrolled, w.swept.Scrollable = w.swept.Scrolled+covered, w.swept.Scrollable+total
	if len(w.trail.Conditions) > 0 {
		return nil
	}
	return w.tryConditions()
}

// wander takes steps for as long as they give something new.
func (w *walk) wander() error {
	first := len(w.trail.Steps)
	stored := w.sight.Stored
	for n := first; n < maxLength && w.steps < w.Budget && (n-first < usualLength || n-w.trail.lastNew < 4); n = len(w.trail.Steps) {
		offers := w.offers()
		if len(offers) == 0 {
			break
		}
		if err := w.follow(w.choose(offers)); err != nil {
			return err
		}
		if len(w.trail.Steps) == n {
			w.steps++
		}
	}
	if w.sight.Stored != stored && w.lacks(explore.Reload) {
		if err := w.take(archive.Action{Do: explore.Reload, WaitMs: w.settleMs}, subject{}); err != nil {
			return err
		}
	}
	if w.tours < maxTours {
		return w.tryConditions()
	}
	return nil
}

// maxTours bounds how often a state that steps have built is put under each condition.
const maxTours = 3

// tryConditions puts the page under each condition that some of its looks have not been seen under.
func (w *walk) tryConditions() error {
	conditions := slices.Concat(w.sight.Sizes, w.sight.Preferences)
	if !slices.ContainsFunc(conditions, func(c archive.Action) bool { return w.lacks(explore.Describe(c)) }) {
		return nil
	}
	if w.trail.lastNew > 0 && slices.ContainsFunc(w.trail.Steps, func(step archive.Action) bool { return step.On != nil }) {
		w.tours++
	}
	for _, condition := range conditions {
		condition.WaitMs = explore.ActionMs
		if err := w.take(condition, subject{}); err != nil {
			return err
		}
	}
	return nil
}

// followNamed takes an offer if the page still has it.
func (w *walk) followNamed(name string) error {
	for _, o := range w.offers() {
		if o.name == name {
			return w.follow(o)
		}
	}
	return nil
}

// follow takes an offer's steps, each on its control as the page has it by then.
func (w *walk) follow(o offer) error {
	w.try(o, w.lastGroup)
	for i, step := range o.steps {
		action, on := step.Action(), subject{}
		if step.Do == explore.Wait || explore.Navigates(step.Do) {
			action.WaitMs = max(action.WaitMs, o.waitMs)
		} else {
			control, found := w.find(step.On)
			if !found {
				continue
			}
			var err error
			if action.On, err = w.session.Describe(control); action.On == nil {
				return err
			}
			on, step.On = w.subjectFor(control), control
			action.Sealed = step.Seal(true)
		}
		if err := w.take(action, on); err != nil {
			return err
		}
		// What lay under the pointer or had the focus was flagged, though the control was not.
		if action.Sealed = w.trail.Steps[len(w.trail.Steps)-1].Declined; action.Sealed != "" {
			if err := w.take(action, on); err != nil {
				return err
			}
		}
		if o.repeats && i > 0 && w.trail.idle[len(w.trail.idle)-1] {
			break
		}
	}
	return nil
}

// find returns the same element, or else one like it, since a page may draw all afresh.
func (w *walk) find(wanted explore.Candidate) (explore.Candidate, bool) {
	for _, same := range []func(explore.Candidate) bool{
		func(c explore.Candidate) bool { return c.ID == wanted.ID },
		func(c explore.Candidate) bool {
			return wanted.Label != "" && c.Label == wanted.Label && c.Name == wanted.Name
		},
	} {
		if at := slices.IndexFunc(w.sight.Controls, func(c explore.Candidate) bool { return c.Frame == wanted.Frame && same(c) }); at >= 0 {
			return w.sight.Controls[at], true
		}
	}
	return explore.Candidate{}, false
}
