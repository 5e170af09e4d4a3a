package gate

import (
	"context"
	"slices"
	"sync"

	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/pass/observe"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// doubtsClock is true if a PASS may rest on a page that our clock or hooks broke on both sides alike.
func (r *run) doubtsClock(trials []*pair.Trial) bool {
	passes := !slices.ContainsFunc(trials, func(t *pair.Trial) bool { return t.Report.Verdict != Pass })
	first := trials[0].Live[0]
	return passes && !r.setup.RealClock && first.MayBeDisturbed(len(judge.LoadOf(first.Actions)))
}

// driveControls makes the controls' passes. They come last, so that the one on the real clock has the machine nearly to itself.
func (r *run) driveControls(ctx context.Context, first *pair.Trial) error {
	progress.Report(ctx, "measuring perturbation")
	var group sync.WaitGroup
	start := func(kind Control, spec pass.Spec, plain []*pass.Result) {
		c := &judge.ControlPass{}
		first.Controls = append(first.Controls, c)
		group.Go(func() { *c = *pair.ControlPass(ctx, kind, spec, plain) })
	}
	base := r.base.Taking(first.Journey)
	e, hooked := first.Evidence, base
	observe.Instrument(&hooked)
	switch {
	case !r.MeasurePerturbation:
	case r.sides.Live.URL == nil && r.sides.Replay.URL != nil:
		hooked.Source, hooked.IsCopy = r.sides.Replay, true
		start(HooksControl, hooked, e.Replay)
	default:
		hooked.Source = r.sides.Live
		start(HooksControl, hooked, e.Live)
	}

	alone := base
	alone.Source = r.sides.Live
	start(ClockControl, alone, e.Live)
	// A copy that only moves when it is left alone would otherwise match a reference that never does.
	if r.Against != "" {
		alone.Source, alone.IsCopy = r.sides.Replay, true
		start(ClockControl, alone, e.Replay)
	}
	group.Wait()
	return context.Cause(ctx)
}
