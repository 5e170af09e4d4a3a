package pair

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

const (
	// maxTried is how many causes are looked into with further passes. The rest are only read from the evidence.
	maxTried = 5
	// shortenTries is how many shorter journeys are tried for each.
	shortenTries = 10
)

// investigation sorts the differences of failed journeys into causes, one after the other.
type investigation struct {
	*Pair
	trials map[string]*Trial
	// open are the differences that have no cause yet, and undone takes the proven causes out of the copy.
	open   []judge.Field
	undone pass.Patch
	undo   map[string]pass.Patch
	causes []judge.Cause
}

// Causes finds what is behind the journeys that failed, the largest first. With quick, it takes no further pass.
// undo has, by their ids, what takes each proven cause out of the copy.
func (p *Pair) Causes(ctx context.Context, trials []*Trial, quick bool) (causes []judge.Cause, undo map[string]pass.Patch, err error) {
	in := &investigation{Pair: p, trials: map[string]*Trial{}, undone: pass.Patch{}, undo: map[string]pass.Patch{}, causes: []judge.Cause{}}
	loads := map[string]int{}
	for _, t := range trials {
		if t.Report.Verdict == judge.Fail {
			name := t.Report.Journeys[0].Name
			in.trials[name], loads[name], in.open = new(*t), len(judge.LoadOf(t.Journey.Steps)), append(in.open, t.Report.Residual...)
		}
	}
	for tried := 0; len(in.open) > 0; tried++ {
		group := judge.Group(in.open, loads)[0]
		progress.Report(ctx, "tracing cause %d", tried+1)
		if err := in.trace(ctx, group, !quick && tried < maxTried); err != nil {
			return nil, nil, err
		}
	}
	slices.SortStableFunc(in.causes, func(a, b judge.Cause) int { return cmp.Or(len(b.Pages)-len(a.Pages), len(b.Fields)-len(a.Fields)) })
	return in.causes, in.undo, nil
}

// trace makes a cause of a group, or adds the group to the cause whose line it points at too.
func (in *investigation) trace(ctx context.Context, group []judge.Field, tries bool) (err error) {
	lead := judge.LeadOf(group)
	whole := in.trials[lead.Journey]
	short := whole.upTo(lead.Step)
	if tries {
		short = in.shorten(ctx, short, lead)
	}
	suspects := in.suspects(short, lead)
	var found *suspect
	if len(suspects) > 0 {
		found = &suspects[0]
	}
	if tries {
		found = cmp.Or(in.prove(ctx, short, lead, suspects), found)
	}
	if found != nil && found.proven {
		if group, err = in.takeOut(ctx, *found, lead); err != nil {
			return err
		}
	} else {
		in.open = slices.DeleteFunc(in.open, func(f judge.Field) bool { return slices.ContainsFunc(group, sameField(f)) })
	}
	cause := judge.NewCause(lead, group)
	cause.Steps, cause.Film = stepsOf(short), filmOf(short)
	// Fewer steps may show other values, and the summary is read beside the steps.
	if at := slices.IndexFunc(short.Report.Residual, isLike(lead)); at >= 0 && short.Report != whole.Report {
		cause.Summary = short.Report.Residual[at].Summary()
	}
	if in.Compare == judge.Visible {
		cause.Hints = lead.Hint()
	}
	// A rebuild's code is all new, so a change in it is no grounds for suspicion.
	if found != nil && (found.proven || in.Compare != judge.Visible) {
		cause.Source = found.source(short)
	}
	if found != nil && found.proven {
		in.undo[cause.ID] = found.patch()
	}
	sameLine := func(c judge.Cause) bool {
		return c.Source != nil && cause.Source != nil && c.Source.Place == cause.Source.Place && !c.Source.Proven
	}
	if at := slices.IndexFunc(in.causes, sameLine); at >= 0 && found.standsOut {
		in.causes[at].Add(group)
	} else {
		in.causes = append(in.causes, cause)
	}
	return context.Cause(ctx)
}

func sameField(f judge.Field) func(judge.Field) bool {
	return func(other judge.Field) bool { return other.Field == f.Field && other.Journey == f.Journey }
}

// isLike finds a difference again. With other steps before it, an element may have another name or other values.
func isLike(lead judge.Field) func(judge.Field) bool {
	return func(f judge.Field) bool {
		return f.Field == lead.Field || f.Kind == lead.Kind && f.Property == lead.Property && f.Live == lead.Live && f.Replay == lead.Replay
	}
}

func shows(report *judge.Report, lead judge.Field) bool {
	return slices.ContainsFunc(report.Residual, isLike(lead))
}

// patched serves the copy with the proven causes undone, and with more.
func (in *investigation) patched(more pass.Patch) change {
	return func(spec *pass.Spec, isCopy bool) {
		if isCopy {
			spec.Patch = in.undone.With(more)
		}
	}
}

// shorten takes steps out of a journey for as long as its last checkpoint shows the difference.
func (in *investigation) shorten(ctx context.Context, t *Trial, lead judge.Field) *Trial {
	steps, load := t.Journey.Steps, judge.LoadOf(t.Journey.Steps)
	if len(steps) == len(load) {
		return t
	}
	arrive := archive.Action{Do: explore.Wait}
	for _, step := range load {
		arrive.WaitMs += step.WaitMs
	}
	// try gives nil for a journey that does not show it, or cannot be taken.
	try := func(middle, conditions []archive.Action, changes ...change) *Trial {
		short := &Trial{Journey: t.Journey, Evidence: judge.Evidence{Setup: t.Setup, Archives: t.Archives, Variables: t.Variables}, byCaller: t.byCaller}
		short.Journey.Conditions = conditions
		short.Journey.Steps = explore.Renumber(slices.Concat([]archive.Action{arrive}, middle, steps[len(steps)-1:]), steps)
		if in.Judge(ctx, short, 1, append(changes, in.patched(nil))...) != nil || !shows(short.Report, lead) || !short.Live[0].DidAll() {
			return nil
		}
		return short
	}
	middle := steps[len(load) : len(steps)-1]
	if len(t.Journey.Conditions) > 0 {
		t = cmp.Or(try(middle, nil), t)
	}
	if len(middle) == 0 {
		return t
	}
	conditions := t.Journey.Conditions
	if direct := try(nil, conditions); direct != nil {
		return direct
	}
	// Only the journey that is kept needs its film and its coverage, so it is taken once more.
	lean := func(spec *pass.Spec, _ bool) { spec.Coverage, spec.NoScreenshots = false, lead.Kind != judge.Pixels }
	kept := explore.Shorten(middle, shortenTries, func(kept []archive.Action) bool { return len(kept) > 0 && try(kept, conditions, lean) != nil })
	if len(kept) == len(middle) {
		return t
	}
	return cmp.Or(try(kept, conditions), t)
}

func stepsOf(t *Trial) []string {
	words, conditions := t.Live[0].StepsInWords(), len(t.Journey.Conditions)
	waited, load := int64(0), conditions
	for _, step := range judge.LoadOf(t.Journey.Steps) {
		if waited += step.WaitMs; waited <= explore.LoadMoments[len(explore.LoadMoments)-1] {
			load++
		}
	}
	return slices.Delete(words, conditions, min(load, len(words)))
}

// filmOf gives the checkpoint at the end of the load, and those after it.
func filmOf(t *Trial) []judge.Moment {
	return t.Report.Timeline[min(len(judge.LoadOf(t.Journey.Steps)), max(0, len(t.Report.Timeline)-1)):min(len(t.Journey.Steps)+1, len(t.Report.Timeline))]
}

// takeOut undoes a proven change, and returns the differences that go with it. Those that stay open are read anew, so that they owe nothing to it.
func (in *investigation) takeOut(ctx context.Context, found suspect, lead judge.Field) (gone []judge.Field, err error) {
	in.undone = in.undone.With(found.patch())
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Workers())
	for name, t := range in.trials {
		isOpen := slices.ContainsFunc(in.open, func(f judge.Field) bool { return f.Journey == name })
		switch {
		case !isOpen || !slices.Contains(t.Replay[0].Files, found.Served):
		case len(in.changes(t)) == 0 && !pass.OtherResponsesDiffer(t.Live[0], t.Replay[0]):
			t.Report = &judge.Report{}
		default:
			group.Go(func() error {
				again := *t
				again.Live, again.Replay, again.Controls = t.Live[:1], nil, nil
				err := in.Judge(ctx, &again, 1, in.patched(nil))
				t.Report = again.Report
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	open := in.open
	in.open = nil
	for _, f := range open {
		left := in.trials[f.Journey].Report.Residual
		at := slices.IndexFunc(left, sameField(f))
		isAsBefore := at >= 0 && left[at].Step == f.Step && left[at].Replay == f.Replay
		if !isAsBefore || sameField(lead)(f) {
			gone = append(gone, f)
		}
		if at >= 0 && (!isAsBefore || !sameField(lead)(f)) {
			in.open = append(in.open, left[at])
		}
	}
	return gone, nil
}
