// Package pair takes journeys on two sides, as often as a verdict needs, and finds what is behind their differences.
package pair

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
)

// Side gives the pass that takes a journey on one side.
type Side func(archive.Journey) pass.Spec

// Pair is a reference and a copy.
type Pair struct {
	*judge.Options
	Setup           *pass.Setup
	Reference, Copy Side
	// Stored is true if the reference is a baseline, whose passes cannot differ from each other.
	Stored bool
}

// Trial is one journey on both sides.
type Trial struct {
	Journey archive.Journey
	judge.Evidence
	Report *judge.Report
	// byCaller is set once the passes draw their random numbers by caller.
	byCaller bool
}

// FirstDifference is the step at which the sides first differ, or the number of steps if they do not.
func (t *Trial) FirstDifference() int {
	if len(t.Report.Residual) == 0 {
		return len(t.Journey.Steps)
	}
	return t.Report.Residual[0].Step
}

// upTo gives the trial of a journey's first steps. Its report is still that of the whole.
func (t *Trial) upTo(step int) *Trial {
	start := *t
	start.Journey.Steps, start.Evidence = t.Journey.Steps[:min(step, len(t.Journey.Steps))], t.Until(step)
	return &start
}

// Workers is how many journeys are taken side by side. A pass waits for the browser about as long as it works.
func Workers() int { return min(6, runtime.GOMAXPROCS(0)+1) }

// NewTrial has no passes yet.
func (p *Pair) NewTrial(journey archive.Journey) *Trial {
	return &Trial{Journey: journey, Evidence: judge.Evidence{Setup: p.Setup, Transcript: archive.Transcript{Interact: p.Setup.Intent.Interact}}}
}

// change alters a pass of the reference, or with isCopy one of the copy.
type change func(spec *pass.Spec, isCopy bool)

// take adds passes until each side has n.
func (p *Pair) take(ctx context.Context, t *Trial, n int, changes ...change) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Workers())
	for _, isCopy := range []bool{false, true} {
		side, results, wanted := p.Reference, &t.Live, n
		if isCopy {
			side, results = p.Copy, &t.Replay
		} else if p.Stored {
			wanted = 1
		}
		had := len(*results)
		*results = slices.Concat(*results, make([]*pass.Result, max(0, wanted-had)))
		for i := had; i < wanted; i++ {
			spec := side(t.Journey)
			spec.RandomByCaller, spec.Coverage = t.byCaller, isCopy && i == 0
			for _, change := range changes {
				change(&spec, isCopy)
			}
			into := &(*results)[i]
			group.Go(func() (err error) {
				*into, err = pass.Run(ctx, spec)
				return err
			})
		}
	}
	return group.Wait()
}

// Judge brings each side to n passes, and gives the trial its report.
func (p *Pair) Judge(ctx context.Context, t *Trial, n int, changes ...change) (err error) {
	if err := p.take(ctx, t, n, changes...); err != nil {
		return err
	}
	if sealed := pass.SealForBoth(t.Journey.Steps, t.Live[0], t.Replay); sealed != nil {
		t.Journey.Steps, t.Live, t.Replay = sealed, nil, nil
		return p.Judge(ctx, t, n, changes...)
	}
	t.Report, err = judge.Passes(t.Evidence, p.Options)
	if err == nil {
		t.Variables = t.Report.Variables()
	}
	return err
}

// passesOverNoise is how many passes a side gets where its server varies. A value that is one of two
// by chance then looks steady on both sides, and unlike between them, once in half a million times.
const passesOverNoise = 10

// Confirm takes a journey that did not pass n times on each side, and then rules out what could make a FAIL of chance.
func (p *Pair) Confirm(ctx context.Context, t *Trial, n int) error {
	if t.Report.Verdict != judge.Pass && len(t.Replay) < n {
		if err := p.Judge(ctx, t, n); err != nil {
			return err
		}
	}
	if err := p.ruleOutPlanning(ctx, t); err != nil || t.Report.Verdict != judge.Fail {
		return err
	}
	if err := p.ruleOutDraws(ctx, t); err != nil || t.Report.Verdict != judge.Fail {
		return err
	}
	step := t.FirstDifference()
	if len(t.Report.Unstable) == 0 && !p.varies(ctx, t, step) {
		return nil
	}
	start := t.upTo(step)
	if err := p.Judge(ctx, start, passesOverNoise); err != nil || start.Report.Verdict == judge.Fail {
		return err
	}
	// The passes that have shown the noise are the report, unless something further on must be tried as well.
	if !slices.ContainsFunc(t.Report.Residual, func(f judge.Field) bool { return f.Step > step }) {
		start.Report.Timeline, t.Report = t.Report.Timeline, start.Report
		return nil
	}
	if err := p.Judge(ctx, t, passesOverNoise); err != nil || t.Report.Verdict != judge.Pass {
		return err
	}
	t.Report = start.Report
	return nil
}

// FailsSteadily takes a failed journey n times up to its first difference, and is true if every pass shows the same.
func (p *Pair) FailsSteadily(ctx context.Context, t *Trial, n int) (bool, error) {
	start := t.upTo(t.FirstDifference())
	if err := p.Judge(ctx, start, n); err != nil {
		return false, err
	}
	t.Report.BaselinePasses = start.Report.BaselinePasses
	return start.Report.Verdict == judge.Fail && len(start.Report.Unstable) == 0, nil
}

// ruleOutPlanning takes the reference's first pass again if its passes disagree in nothing but pixels. That pass
// looked for controls between its steps, which can change how the browser rounds the place of scaled text.
func (p *Pair) ruleOutPlanning(ctx context.Context, t *Trial) error {
	isOtherNoise := func(f judge.Field) bool { return f.Kind != judge.Pixels || f.Side != "live" }
	if len(t.Report.Unstable) == 0 || slices.ContainsFunc(t.Report.Unstable, isOtherNoise) {
		return nil
	}
	passes := len(t.Live)
	t.Live = t.Live[1:]
	return p.Judge(ctx, t, passes)
}

// varies asks each live side again for the responses in which the sides differ.
func (p *Pair) varies(ctx context.Context, t *Trial, step int) bool {
	return p.Reference(t.Journey).Varies(ctx, t.Live[0], t.Replay[0], step) || p.Copy(t.Journey).Varies(ctx, t.Replay[0], t.Live[0], step)
}

// ruleOutDraws tries a journey again if the sides had drawn unlike counts of random numbers when they began to differ.
// Every later number is then another, though a visitor could not tell.
func (p *Pair) ruleOutDraws(ctx context.Context, t *Trial) error {
	step := t.FirstDifference()
	shifted := false
	for i := 0; i <= step && i < min(len(t.Live[0].Checkpoints), len(t.Replay[0].Checkpoints)); i++ {
		live, replay := t.Live[0].Checkpoints[i].Draws, t.Replay[0].Checkpoints[i].Draws
		shifted = shifted || live != replay && min(live, replay) > 0
	}
	if !shifted || t.byCaller {
		return nil
	}
	again := *t
	again.Live, again.Replay, again.Controls, again.byCaller = nil, nil, nil, true
	if err := p.Judge(ctx, &again, 1); err != nil || again.Report.Verdict == judge.Fail {
		return err
	}
	again.Report.Notes = append(again.Report.Notes, "the sides draw unlike counts of random numbers, so a journey was compared with a sequence for each place that draws")
	*t = again
	return nil
}
