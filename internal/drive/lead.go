package drive

import (
	"context"
	"errors"
	"fmt"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// Page time after each kind of step.
const (
	scrollMs = 256
	actionMs = 384
	// restMs is the wait at the end of a sweep and of the interaction, for whatever they set off to finish.
	restMs = 2048
)

// loadMoments are the checkpoints after the one at 0, before anything is touched.
var loadMoments = []int64{300, 1000, 3000, 8000}

const (
	maxNestedScrollers = 12
	maxNestedSteps     = 24
	maxFramesDriven    = 8
)

// Intent is what a leader sets out to do after the load and the sweep.
type Intent struct {
	// Steps are the user's own, and come before the sweep.
	Steps    []archive.Action
	Interact bool
}

type leader struct {
	*Run
	course *Course
	last   int
}

// Lead decides on each action as it goes, and adds it to course once it has been carried out and read.
func (r *Run) Lead(ctx context.Context, course *Course, intent Intent) error {
	defer course.End()
	if r.Stopped != nil {
		return nil
	}
	l := &leader{Run: r, course: course}
	return r.absorb(l.lead(ctx, intent))
}

func (l *leader) lead(ctx context.Context, intent Intent) error {
	for _, moment := range loadMoments {
		if err := l.take(ctx, archive.Action{Do: explore.Wait, WaitMs: moment - l.Page.now}); err != nil {
			return err
		}
	}
	for _, step := range intent.Steps {
		if step.Scripted = true; step.WaitMs == 0 {
			step.WaitMs = actionMs
		}
		if err := l.take(ctx, step); err != nil {
			return err
		}
		if outcome := l.Checkpoints[len(l.Checkpoints)-1].Outcome; outcome != evidence.Performed {
			return fmt.Errorf("the scripted step %q could not be done on the reference: %s; correct its selector, or put a wait before it", Describe(step), outcome)
		}
	}
	if err := l.sweep(ctx); err != nil || !intent.Interact {
		return err
	}
	return l.interact(ctx)
}

func (l *leader) take(ctx context.Context, action archive.Action) error {
	l.last++
	action.N = l.last
	progress.Report(ctx, "driving the page: step %d, %s", action.N, Describe(action))
	if err := l.do(ctx, action); err != nil {
		return err
	}
	l.course.update(func() { l.course.actions = append(l.course.actions, action) })
	return nil
}

// ask calls a method that only looks. A document that cannot answer has nothing to offer, and its checkpoints say why.
func (l *leader) ask(ctx context.Context, r *realm, result any, method string, args ...any) error {
	if r == nil || l.Page.topIsLeaving() {
		return nil
	}
	err := l.Page.call(ctx, r, result, method, args...)
	if probe := (*ProbeError)(nil); errors.As(err, &probe) {
		l.Reach.Unexplored = probe.Error()
		return nil
	}
	if errors.Is(err, errGone) {
		return nil
	}
	return err
}

// drivenDocuments returns the top document and the frames that are shown.
func (l *leader) drivenDocuments(ctx context.Context) (shown []*realm, err error) {
	for _, r := range l.Page.readable() {
		visible := len(shown) < maxFramesDriven && !l.Page.topIsLeaving()
		for f := r.frame; f.parent != nil && visible; f = f.parent {
			holder, err := l.Page.ownerOf(ctx, f, false)
			if refusal := (*cdp.Error)(nil); err != nil && !errors.As(err, &refusal) {
				return nil, err
			}
			visible = holder.Shown
		}
		if visible {
			shown = append(shown, r)
		}
	}
	return shown, nil
}

// describe turns an element that the page has just offered into a control that any pass can find. id 0 is the document.
func (l *leader) describe(ctx context.Context, r *realm, id int) (*archive.Control, error) {
	control := &archive.Control{Label: "page", Tag: "html"}
	if id != 0 {
		if err := l.ask(ctx, r, control, "describeDiscovered", id); err != nil {
			return nil, err
		}
	}
	if control.Frame = l.Page.pathOf(r.frame); control.Frame != "" {
		control.Label = fmt.Sprintf("%s in frame %s", control.Label, control.Frame)
	}
	return control, nil
}

// sweep scrolls the window, then each frame and scroller, to its end, and goes back to the top.
func (l *leader) sweep(ctx context.Context) error {
	before := l.last
	if err := l.sweepOne(ctx, l.Page.top(), 0, -1); err != nil {
		return err
	}
	documents, err := l.drivenDocuments(ctx)
	if err != nil {
		return err
	}
	nested := 0
	for _, r := range documents {
		var scrollers []explore.Scroller
		if err := l.ask(ctx, r, &scrollers, "scrollers"); err != nil {
			return err
		}
		for _, s := range scrollers {
			if s.RangeX == 0 && s.RangeY == 0 || s.ID == 0 && r.frame.parent == nil {
				continue
			}
			steps := maxNestedSteps
			if nested++; nested > maxNestedScrollers {
				steps = 0
			} else if s.Height*2 > l.Page.config.Settings.Height && s.Width*2 > l.Page.config.Settings.Width {
				// An app that scrolls one big element instead of the window is swept as the window would be.
				steps = -1
			}
			if err := l.sweepOne(ctx, r, s.ID, steps); err != nil {
				return err
			}
		}
	}
	if l.last == before {
		return nil
	}
	return l.take(ctx, archive.Action{Do: explore.Scroll, WaitMs: scrollMs})
}

// sweepOne scrolls one box in at most steps steps, or with -1 until it ends or the height budget does.
func (l *leader) sweepOne(ctx context.Context, r *realm, id, steps int) error {
	var sweep, taken explore.Sweep
	defer func() {
		covered, _ := taken.Distance()
		_, total := sweep.Distance()
		l.Reach.Scrolled, l.Reach.Scrollable = l.Reach.Scrolled+min(covered, total), l.Reach.Scrollable+total
	}()
	for ; r != nil; steps-- {
		var now explore.Scroller
		if err := l.ask(ctx, r, &now, "scroller", id); err != nil {
			return err
		}
		do, x, y := sweep.Next(now)
		// A small box gets no rest of its own.
		if do == "" || steps == 0 || do == explore.Wait && steps > 0 {
			return nil
		}
		reach := int64(max(x, -x, y))
		if budget := l.Page.config.Budgets.Height; budget > 0 && reach > budget {
			return &BudgetError{"height"}
		}
		l.Page.spent.Height = max(l.Page.spent.Height, reach)
		action := archive.Action{Do: explore.Wait, WaitMs: restMs}
		if do == explore.Scroll {
			action = archive.Action{Do: do, X: x, Y: y, WaitMs: scrollMs}
		}
		if do == explore.Scroll && (id != 0 || r.frame.parent != nil) {
			var err error
			if action.On, err = l.describe(ctx, r, id); err != nil {
				return err
			}
		}
		if err := l.take(ctx, action); err != nil {
			return err
		}
		taken = sweep
	}
	return nil
}

func (l *leader) interact(ctx context.Context) error {
	interaction, before, undone := explore.NewInteraction(), l.last, 0
	defer func() {
		l.Reach.Controls, l.Reach.Operated = interaction.Controls()
		l.Reach.Operated = max(0, l.Reach.Operated-undone)
	}()
	for tried := map[string]bool{}; ; {
		candidates, err := l.discover(ctx)
		if err != nil {
			return err
		}
		step, declined := interaction.Next(candidates)
		for _, d := range declined {
			l.refuse(l.last, &archive.Control{Label: d.On.Label}, d.Objection)
		}
		if step == nil {
			break
		}
		action := archive.Action{Do: step.Do, Text: step.Text, WaitMs: actionMs}
		switch step.Do {
		case explore.Drag:
			action.X, action.Y = 90, 30
		case explore.Swipe:
			action.X = -90
		case explore.Wheel:
			action.Y = 120
		}
		r := l.Page.documentAt(step.On.Frame)
		if r == nil {
			continue
		}
		if action.On, err = l.describe(ctx, r, step.On.ID); err != nil {
			return err
		}
		if err := l.take(ctx, action); err != nil {
			return err
		}
		control := fmt.Sprint(step.On.Frame, " ", step.On.ID)
		if !tried[control] && l.Checkpoints[len(l.Checkpoints)-1].Outcome != evidence.Performed {
			undone++
		}
		tried[control] = true
	}
	if l.last == before {
		return nil
	}
	// The pointer leaves, so that what it last touched hears of that too.
	return l.take(ctx, archive.Action{Do: explore.Leave, WaitMs: restMs})
}

func (l *leader) discover(ctx context.Context) (all []explore.Candidate, err error) {
	documents, err := l.drivenDocuments(ctx)
	for _, r := range documents {
		var found []explore.Candidate
		if err := l.ask(ctx, r, &found, "discover"); err != nil {
			return nil, err
		}
		path := l.Page.pathOf(r.frame)
		for _, candidate := range found {
			candidate.Frame = path
			all = append(all, candidate)
		}
	}
	return all, err
}
