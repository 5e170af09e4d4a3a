package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

// Run takes a page through a journey: the load, and then the steps that it is given, with a checkpoint after each.
type Run struct {
	Page *Page
	// Unread leaves the digest and the screenshot out of each checkpoint. The page goes through the same states.
	Unread bool
	// After, if set, is called after each checkpoint, with page time standing still.
	After func(context.Context, *Page, archive.Action, evidence.Checkpoint) error
	// Until, if set, ends a journey that is repeated at the first checkpoint of which it is true.
	Until func(evidence.Checkpoint) bool
	// Screenshots, if set, is shared with other runs.
	Screenshots *evidence.Screenshots
	// Secret, if set, gives the value of the environment variable that a step names. Otherwise its stand-in is typed.
	Secret func(variable string) (string, error)

	Checkpoints []evidence.Checkpoint
	Refusals    []archive.Refusal
	// early has what happened during a prelude.
	early evidence.Checkpoint
}

// Stops reports whether an error only ends a journey early, and leaves its evidence good: a *BudgetError or ErrCrashed.
func Stops(err error) bool {
	_, spent := errors.AsType[*BudgetError](err)
	return spent || errors.Is(err, ErrCrashed)
}

// Load navigates under some conditions, and takes the first checkpoint.
func (r *Run) Load(ctx context.Context, conditions []archive.Action) error {
	for _, condition := range conditions {
		if err := r.Page.actor.emulator.set(ctx, condition); err != nil {
			return err
		}
	}
	if err := r.Page.Load(ctx); err != nil {
		return err
	}
	return r.read(ctx, archive.Action{Do: explore.Wait}, evidence.Performed)
}

// Take carries out one step, and takes its checkpoint.
func (r *Run) Take(ctx context.Context, action archive.Action) (Outcome, error) {
	typed := action
	if action.Env != "" && r.Secret != nil {
		var err error
		if typed.Text, err = r.Secret(action.Env); err != nil {
			return Outcome{}, err
		}
	}
	outcome, err := r.Page.Step(ctx, typed)
	if err != nil {
		return outcome, err
	}
	if outcome.Objection != nil {
		r.Refuse(action.N-1, labelOf(action), *outcome.Objection)
	}
	return outcome, r.read(ctx, action, outcome.Text)
}

// Repeat takes each step of a journey, waiting for its planner where it must.
func (r *Run) Repeat(ctx context.Context, journey *Journey) error {
	defer phases.Enter(ctx, "following")()
	for i := 0; r.Until == nil || !r.Until(r.Checkpoints[i]); i++ {
		waitingSince := time.Now()
		action, ok := journey.at(ctx, i)
		r.Page.budget.excuse(waitingSince)
		if !ok {
			return context.Cause(ctx)
		}
		if _, err := r.Take(ctx, action); err != nil {
			return err
		}
	}
	return nil
}

// Refuse notes, once, that a control was declined after the step with the given number.
func (r *Run) Refuse(after int, label string, objection explore.Objection) {
	refusal := archive.Refusal{After: after, Control: label, Rule: objection.Rule, Evidence: clip(objection.Evidence)}
	isKnown := slices.ContainsFunc(r.Refusals, func(known archive.Refusal) bool {
		known.After = after
		return known == refusal
	})
	if !isKnown && len(r.Refusals) < maxListed {
		r.Refusals = append(r.Refusals, refusal)
	}
}

func (r *Run) read(ctx context.Context, action archive.Action, outcome string) (err error) {
	var checkpoint evidence.Checkpoint
	if r.Unread {
		checkpoint, err = r.Page.Observer.Skip(ctx)
	} else {
		// Reading every style is the main cost, so it is kept for the first checkpoint and those after a long wait.
		checkpoint, err = r.Page.Observer.Read(ctx, action.N == 0 || action.WaitMs >= explore.RestMs || explore.IsCondition(action.Do))
	}
	if err != nil {
		return err
	}
	if len(r.Checkpoints) == 0 {
		checkpoint = withEventsOf(r.early, checkpoint)
	}
	checkpoint.Name, checkpoint.Action, checkpoint.Outcome = checkpointName(action, checkpoint.AtMs), action.N, outcome
	checkpoint.Screenshot = r.Screenshots.Keep(checkpoint.Screenshot)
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
	return fmt.Sprintf("step %d (%s)", action.N, explore.Describe(action))
}

func labelOf(action archive.Action) string {
	if action.On == nil {
		return "page"
	}
	return action.On.Label
}
