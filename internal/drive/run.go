package drive

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

// Run is one drive of a page: the load, and then a course of actions with a checkpoint after each.
type Run struct {
	Page *Page
	// After, if set, is called after each checkpoint, with page time standing still.
	After func(context.Context, *Page, archive.Action, evidence.Checkpoint) error
	// Album, if set, is shared with other runs.
	Album *evidence.Album

	Checkpoints []evidence.Checkpoint
	Refusals    []archive.Refusal
	// Stopped is why the drive ended early: a *BudgetError or ErrCrashed.
	Stopped error
	// Reach is filled in by Lead.
	Reach archive.Reach

	interacting bool
}

// Load navigates and takes the first checkpoint.
func (r *Run) Load(ctx context.Context) error {
	err := r.Page.Navigate(ctx)
	if err == nil {
		err = r.Page.adoptDeclaredRoots(ctx)
	}
	if err == nil {
		// A timer without a delay is as much part of the load as a promise is.
		err = r.Page.Advance(ctx, 0)
	}
	if err == nil {
		err = r.read(ctx, archive.Action{Do: explore.Wait}, evidence.Performed)
	}
	return r.absorb(err)
}

// absorb turns an error that still leaves evidence into Stopped.
func (r *Run) absorb(err error) error {
	var budget *BudgetError
	if errors.As(err, &budget) {
		r.Stopped = budget
		return nil
	}
	if errors.Is(err, ErrCrashed) {
		r.Stopped = ErrCrashed
		return nil
	}
	return err
}

// Follow repeats a course, waiting for its leader where it must.
func (r *Run) Follow(ctx context.Context, course *Course) error {
	defer phases.Enter(ctx, "following")()
	for i := 0; r.Stopped == nil; i++ {
		waitingSince := time.Now()
		action, ok := course.at(ctx, i)
		r.Page.started = r.Page.started.Add(time.Since(waitingSince))
		if !ok {
			break
		}
		if err := r.do(ctx, action); err != nil {
			return r.absorb(err)
		}
	}
	return context.Cause(ctx)
}

func (r *Run) do(ctx context.Context, action archive.Action) error {
	defer phases.Enter(ctx, "input")()
	// The interaction has the time budget afresh, so that a long sweep does not starve it.
	if !r.interacting && !action.Scripted && action.Do != explore.Wait && action.Do != explore.Scroll {
		r.interacting, r.Page.started = true, time.Now()
	}
	outcome, objection, err := r.Page.Perform(ctx, action)
	if err != nil {
		return err
	}
	if objection != nil {
		r.refuse(action.N-1, action.On, *objection)
	}
	return r.read(ctx, action, outcome)
}

func (r *Run) refuse(after int, control *archive.Control, objection explore.Objection) {
	label := "page"
	if control != nil {
		label = control.Label
	}
	for _, known := range r.Refusals {
		if known.Control == label && known.Rule == objection.Rule && known.Evidence == clip(objection.Evidence) {
			return
		}
	}
	r.Page.mu.Lock()
	defer r.Page.mu.Unlock()
	r.Refusals = bounded(&r.Page.log, r.Refusals, archive.Refusal{After: after, Control: label, Rule: objection.Rule, Evidence: clip(objection.Evidence)})
}

func (r *Run) read(ctx context.Context, action archive.Action, outcome string) error {
	// Reading every style is the main cost, so it is kept for the first checkpoint and those after a long wait.
	checkpoint, err := r.Page.Read(ctx, action.N == 0 || action.WaitMs >= restMs)
	if err != nil {
		return err
	}
	checkpoint.Name, checkpoint.Action, checkpoint.Outcome = checkpointName(action, checkpoint.AtMs), action.N, outcome
	checkpoint.Screenshot = r.Album.Keep(checkpoint.Screenshot)
	r.Checkpoints = append(r.Checkpoints, checkpoint)
	if r.After != nil {
		return r.After(ctx, r.Page, action, checkpoint)
	}
	return nil
}

// checkpointName names a checkpoint by its page time, or by the action before it.
func checkpointName(action archive.Action, atMs int64) string {
	if action.Do == explore.Wait {
		return strconv.FormatFloat(float64(atMs)/1000, 'f', -1, 64) + " s"
	}
	return fmt.Sprintf("step %d (%s)", action.N, Describe(action))
}

// Describe puts an action in words.
func Describe(action archive.Action) string {
	target := "page"
	if action.On != nil {
		target = action.On.Label
	}
	switch action.Do {
	case explore.Wait:
		return fmt.Sprintf("wait %d ms", action.WaitMs)
	case explore.Scroll:
		if action.X != 0 {
			return fmt.Sprintf("scroll %s to %d, %d", target, action.X, action.Y)
		}
		return fmt.Sprintf("scroll %s to %d", target, action.Y)
	case explore.Key:
		return fmt.Sprintf("press %s on %s", action.Text, target)
	case explore.Resize:
		if action.Text == explore.Restored {
			return "widen the window again"
		}
		return "narrow the window"
	case explore.Type:
		return "type in " + target
	}
	return action.Do + " " + target
}
