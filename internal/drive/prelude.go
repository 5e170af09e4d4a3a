package drive

import (
	"context"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
)

// Prelude takes the steps that come before a journey's first checkpoint, such as those of a sign-in.
type Prelude struct{ run *Run }

// LoadAfter is Load with some steps before the checkpoint. Slow and failing answers would stop those, so they begin with a reload after them.
func (r *Run) LoadAfter(ctx context.Context, conditions []archive.Action, steps func(Prelude) error) error {
	var later []archive.Action
	for _, condition := range conditions {
		if explore.AltersAnswers(condition) {
			later = append(later, condition)
		} else if err := r.Page.actor.emulator.set(ctx, condition); err != nil {
			return err
		}
	}
	if len(later) > 0 {
		later = append(later, archive.Action{Do: explore.Reload})
	}
	prelude := Prelude{r}
	if err := r.Page.Load(ctx); err != nil {
		return err
	}
	if err := prelude.skip(ctx); err != nil {
		return err
	}
	if err := steps(prelude); err != nil {
		return err
	}
	for _, step := range later {
		if _, err := prelude.Take(ctx, step); err != nil {
			return err
		}
	}
	return r.read(ctx, archive.Action{Do: explore.Wait}, evidence.Performed)
}

// Take carries out a step. What happens during it counts towards the first checkpoint.
func (p Prelude) Take(ctx context.Context, step archive.Action) (Outcome, error) {
	step.N, step.Scripted = 0, true
	outcome, err := p.run.Page.Step(ctx, step)
	if err != nil {
		return outcome, err
	}
	return outcome, p.skip(ctx)
}

func (p Prelude) skip(ctx context.Context) error {
	checkpoint, err := p.run.Page.Observer.Skip(ctx)
	p.run.early = withEventsOf(p.run.early, checkpoint)
	return err
}

func withEventsOf(earlier, c evidence.Checkpoint) evidence.Checkpoint {
	c.Errors, c.Dialogs = slices.Concat(earlier.Errors, c.Errors), slices.Concat(earlier.Dialogs, c.Dialogs)
	c.Held, c.Runs = slices.Concat(earlier.Held, c.Held), slices.Concat(earlier.Runs, c.Runs)
	return c
}
