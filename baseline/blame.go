package baseline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
)

// sift goes on until a journey is the same with all of the mutants that it has not noticed.
func (h *hunt) sift(ctx context.Context, o *original, mutants []*mutant) error {
	for {
		mutants = o.unnoticed(mutants, len(o.Steps))
		verdict, step, err := h.try(ctx, o, mutants, len(o.Steps), true)
		if err != nil || verdict == gate.Pass {
			return err
		}
		found := someNoticed
		h.parting.Lock()
		if len(o.unnoticed(mutants, len(o.Steps))) == len(mutants) {
			found, err = h.blame(ctx, o, mutants, verdict, step)
		}
		h.parting.Unlock()
		if err != nil || found == nothing {
			return err
		}
		if found == onlyTogether {
			half := len(mutants) / 2
			return cmp.Or(h.sift(ctx, o, mutants[:half]), h.sift(ctx, o, mutants[half:]))
		}
	}
}

// finding is what a journey makes of some mutants.
type finding int

const (
	nothing finding = iota
	// onlyTogether is a difference that no one of them was seen to bring about.
	onlyTogether
	someNoticed
)

// unnoticed returns those of some mutants that the journey may still notice by a step.
func (o *original) unnoticed(mutants []*mutant, by int) []*mutant {
	return slices.DeleteFunc(slices.Clone(mutants), func(m *mutant) bool {
		step, reaches := o.reaches[m]
		return !reaches || step > by || m.noticed.Load()
	})
}

// part takes a journey up to a step with some mutants, and where it differs finds which is behind that.
func (h *hunt) part(ctx context.Context, o *original, mutants []*mutant, last int) (finding, error) {
	mutants = o.unnoticed(mutants, last)
	verdict, step, err := h.try(ctx, o, mutants, last, true)
	if err != nil || verdict == gate.Pass {
		return nothing, err
	}
	return h.blame(ctx, o, mutants, verdict, step)
}

// blame narrows down the mutants with which a journey differs at a step, until it has one that is enough.
func (h *hunt) blame(ctx context.Context, o *original, mutants []*mutant, verdict gate.Verdict, step int) (finding, error) {
	switch {
	case len(mutants) == 1 && verdict == gate.Incomplete:
		mutants[0].unmeasured.Store(true)
		return nothing, nil
	case len(mutants) == 1:
		mutants[0].noticed.Store(true)
		o.notices.Store(mutants[0], step)
		return someNoticed, nil
	}
	for len(mutants) > 1 {
		likely, rest := o.likeliest(mutants, step)
		if found, err := h.part(ctx, o, likely, step); err != nil || found == someNoticed {
			return found, err
		}
		mutants = rest
	}
	if found, err := h.part(ctx, o, mutants, step); err != nil || found == someNoticed {
		return found, err
	}
	return onlyTogether, nil
}

// likeliest splits off those of several mutants that ran in a step, or else half of those that could have shown by then.
func (o *original) likeliest(mutants []*mutant, step int) (likely, rest []*mutant) {
	rank := func(m *mutant) int {
		first, shown := o.shownAt[m]
		switch {
		case slices.Contains(o.ranAt[m], step) || shown && first == step:
			return 0
		case shown && first < step:
			return 1
		}
		return 2
	}
	mutants = slices.SortedStableFunc(slices.Values(mutants), func(a, b *mutant) int { return cmp.Or(rank(a)-rank(b), o.shownAt[b]-o.shownAt[a]) })
	count := slices.IndexFunc(mutants, func(m *mutant) bool { return rank(m) != rank(mutants[0]) })
	if count < 0 {
		count = len(mutants) / 2
	} else if rank(mutants[0]) > 0 {
		count = (count + 1) / 2
	}
	return mutants[:count], mutants[count:]
}

// try returns what a check would say of a journey's first steps, and at which. With hasty, it first ends where the page looks otherwise.
func (h *hunt) try(ctx context.Context, o *original, mutants []*mutant, last int, hasty bool) (verdict gate.Verdict, step int, err error) {
	last = min(last, len(o.Steps), len(o.result.Checkpoints)-1)
	if len(mutants) == 0 {
		return gate.Pass, last, nil
	}
	shorter, stopped := o.Journey, false
	shorter.Steps = shorter.Steps[:last]
	spec := h.stored(shorter, o.responses)
	spec.Patch = pass.Patch{}
	for _, m := range mutants {
		spec.Patch[m.Served] = append(spec.Patch[m.Served], m.Edit())
	}
	spec.Until = func(c evidence.Checkpoint) bool {
		stopped = hasty && c.Action < last && !looksAlike(c, o.result.Checkpoints[c.Action])
		return stopped
	}
	result, err := pass.Run(ctx, spec)
	// No check passes a page that hangs.
	if errors.Is(err, drive.ErrHung) {
		return gate.Fail, last, nil
	} else if err != nil {
		return "", 0, err
	}
	if stopped {
		last = len(result.Checkpoints) - 1
	}
	found := h.evidenceOf([]*pass.Result{o.result}, result)
	found.Doubts, found.Variables = o.doubts, o.variables
	report, err := judge.Passes(found.Until(last), h.Options)
	if err != nil {
		return "", 0, err
	}
	// A style that differs out of sight is forgiven if it later shows, and looks the same.
	isSure := slices.ContainsFunc(report.Residual, func(f gate.Field) bool { return f.Kind != gate.Style })
	switch {
	case report.Verdict == gate.Fail && (isSure || last == len(o.result.Checkpoints)-1):
		return gate.Fail, max(report.Residual[0].Step, map[bool]int{false: last}[isSure]), nil
	case stopped:
		return h.try(ctx, o, mutants, len(shorter.Steps), false)
	case report.Verdict == gate.Fail:
		return gate.Pass, last, nil
	}
	return report.Verdict, last, nil
}

// looksAlike passes over the tree, where a harmless mutant of a template differs from the load on.
func looksAlike(a, b evidence.Checkpoint) bool {
	return a.Root != nil && b.Root != nil && bytes.Equal(a.Screenshot, b.Screenshot) &&
		strings.Join(a.Errors, "") == strings.Join(b.Errors, "") && a.Outcome == b.Outcome
}
