package pass

import (
	"cmp"
	"context"
	"fmt"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// Page time after each kind of step.
const (
	scrollMs = 256
	actionMs = 384
)

// loadMoments are the checkpoints after the one at 0, before anything is touched.
var loadMoments = []int64{300, 1000, 3000, 8000}

const (
	maxNestedScrollers = 12
	maxNestedSteps     = 24
)

// Intent is what a planning pass sets out to do after the load and the sweep.
type Intent struct {
	// Steps are the user's own, and come before the sweep.
	Steps    []archive.Action
	Interact bool
}

// planner decides on each step as it goes, and adds it to the journey once it has been carried out and read.
type planner struct {
	run      *drive.Run
	finder   *drive.Finder
	journey  *drive.Journey
	settings archive.Settings

	last    int
	outcome drive.Outcome
	reach   archive.Reach
}

func (p *planner) plan(ctx context.Context, intent Intent) error {
	defer p.journey.End()
	defer func() { p.reach.Unexplored = p.finder.Failure }()
	for _, moment := range loadMoments {
		if err := p.take(ctx, archive.Action{Do: explore.Wait, WaitMs: moment - p.run.Page.Now()}); err != nil {
			return err
		}
	}
	for _, step := range intent.Steps {
		step.Scripted, step.WaitMs = true, cmp.Or(step.WaitMs, actionMs)
		if err := p.take(ctx, step); err != nil {
			return err
		}
		if outcome := p.outcome.Text; outcome != evidence.Performed {
			return fmt.Errorf("the scripted step %q could not be done on the reference: %s; correct its selector, or put a wait before it", drive.Describe(step), outcome)
		}
	}
	if err := p.sweep(ctx); err != nil || !intent.Interact {
		return err
	}
	return p.interact(ctx)
}

func (p *planner) take(ctx context.Context, action archive.Action) (err error) {
	p.last++
	action.N = p.last
	progress.Report(ctx, "driving the page: step %d, %s", action.N, drive.Describe(action))
	p.outcome, err = p.run.Take(ctx, action)
	if objection := p.outcome.Objection; objection != nil {
		action.Declined, action.DeclinedAt = objection.Rule, p.outcome.Checks
	}
	if err == nil {
		p.journey.Add(action)
	}
	return err
}

// sweep scrolls the window, then each frame and scroller, to its end, and goes back to the top.
func (p *planner) sweep(ctx context.Context) error {
	before := p.last
	if err := p.sweepOne(ctx, "", 0, -1); err != nil {
		return err
	}
	scrollers, err := p.finder.Scrollers(ctx)
	if err != nil {
		return err
	}
	nested := 0
	for _, s := range scrollers {
		if s.RangeX == 0 && s.RangeY == 0 || s.ID == 0 && s.Frame == "" {
			continue
		}
		nested++
		steps := maxNestedSteps
		if nested > maxNestedScrollers {
			steps = 0
		} else if s.Height*2 > p.settings.Height && s.Width*2 > p.settings.Width {
			// An app that scrolls one big element instead of the window is swept as the window would be.
			steps = -1
		}
		if err := p.sweepOne(ctx, s.Frame, s.ID, steps); err != nil {
			return err
		}
	}
	if p.last == before {
		return nil
	}
	return p.take(ctx, archive.Action{Do: explore.Scroll, WaitMs: scrollMs})
}

// sweepOne scrolls one box in at most steps steps, or with -1 until it ends or the height budget does.
func (p *planner) sweepOne(ctx context.Context, frame string, id, steps int) error {
	var sweep, taken explore.Sweep
	defer func() {
		covered, _ := taken.Distance()
		_, total := sweep.Distance()
		p.reach.Scrolled, p.reach.Scrollable = p.reach.Scrolled+min(covered, total), p.reach.Scrollable+total
	}()
	for ; ; steps-- {
		now, err := p.finder.Scroller(ctx, frame, id)
		if err != nil {
			return err
		}
		do, x, y := sweep.Next(now)
		// A small box gets no rest of its own.
		if do == "" || steps == 0 || do == explore.Wait && steps > 0 {
			return nil
		}
		if err := p.run.Page.SpendHeight(int64(max(x, -x, y))); err != nil {
			return err
		}
		action := archive.Action{Do: explore.Wait, WaitMs: drive.RestMs}
		if do == explore.Scroll {
			action = archive.Action{Do: do, X: x, Y: y, WaitMs: scrollMs}
		}
		if do == explore.Scroll && (id != 0 || frame != "") {
			action.On, err = p.finder.Describe(ctx, frame, id)
			if action.On == nil {
				return err
			}
		}
		began := p.run.Page.Now()
		if err := p.take(ctx, action); err != nil {
			return err
		}
		taken = sweep
		if do == explore.Scroll {
			err = p.dwell(ctx, began)
		}
		if err != nil {
			return err
		}
	}
}

// dwell stays where a scroll has led, for as long as the page is waiting to see whether the visitor does.
func (p *planner) dwell(ctx context.Context, since int64) error {
	ms, err := p.finder.Dwell(ctx, since)
	if err != nil || ms == 0 {
		return err
	}
	return p.take(ctx, archive.Action{Do: explore.Wait, WaitMs: ms + scrollMs})
}

func (p *planner) interact(ctx context.Context) error {
	interaction, before, done := explore.NewInteraction(), p.last, map[string]bool{}
	defer func() {
		p.reach.Controls, p.reach.Operated = interaction.Controls()
		for _, performed := range done {
			if !performed {
				p.reach.Operated = max(0, p.reach.Operated-1)
			}
		}
	}()
	for {
		candidates, err := p.finder.Controls(ctx)
		if err != nil {
			return err
		}
		step, declined := interaction.Next(candidates)
		for _, d := range declined {
			p.run.Refuse(p.last, d.On.Label, d.Objection)
		}
		if step == nil {
			if err := p.leave(ctx, before); err != nil || !interaction.BeginSealed() {
				return err
			}
			before = p.last
			continue
		}
		action := archive.Action{Do: step.Do, Text: step.Text, Sealed: step.Sealed, WaitMs: actionMs}
		switch step.Do {
		case explore.Drag:
			action.X, action.Y = 90, 30
		case explore.Swipe:
			action.X = -90
		case explore.Wheel:
			action.Y = 120
		}
		action.On, err = p.finder.Describe(ctx, step.On.Frame, step.On.ID)
		if err != nil {
			return err
		}
		if action.On == nil {
			continue
		}
		if err := p.take(ctx, action); err != nil {
			return err
		}
		control := fmt.Sprint(step.On.Frame, " ", step.On.ID)
		if p.outcome.Objection != nil {
			interaction.Decline(p.outcome.Objection.Rule)
		}
		done[control] = done[control] || p.outcome.Text == evidence.Performed
	}
}

// leave ends the steps that have come since before.
func (p *planner) leave(ctx context.Context, before int) error {
	if p.last == before {
		return nil
	}
	// The pointer leaves, so that what it last touched hears of that too.
	return p.take(ctx, archive.Action{Do: explore.Leave, WaitMs: drive.RestMs})
}
