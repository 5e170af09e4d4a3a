package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/traffic"
)

// passesAtOnce bounds the pages that are open together in the first journey.
const passesAtOnce = 6

// drive takes every journey on both sides, and judges it.
func (r *run) drive(ctx context.Context) ([]*pair.Trial, error) {
	if r.wouldTypeMask() {
		return nil, errors.New("a step of the archive typed a password, which it does not hold; give the steps again, as when it was captured")
	}
	if recorded := r.firstArchive(); recorded != nil {
		var variants []string
		for _, journey := range recorded.Transcript.Journeys {
			variants = append(variants, journey.Variant)
		}
		if err := r.setup.RequireVariants(variants); err != nil {
			return nil, err
		}
	}
	streamTimes, tell := pass.NewStreamTimes(r.setup.Rules)
	if recorded := r.firstArchive(); recorded != nil {
		tell(recorded.Entries)
		tell = func([]archive.Entry) {}
	}
	r.base = pass.Spec{Setup: r.setup, StreamTimes: streamTimes, Screenshots: &evidence.Screenshots{}, Code: &pass.Code{}}
	r.pair = &pair.Pair{Options: r.Options, Setup: r.setup, Reference: r.side(&r.sides.Live), Copy: r.side(&r.sides.Replay)}
	trials, err := r.takeFirst(ctx, tell)
	if err != nil {
		return nil, err
	}
	group, others := errgroup.WithContext(ctx)
	group.SetLimit(pair.Workers())
	for i, t := range trials {
		t.Archives = Both[*archive.Archive]{Live: r.sides.Live.Archive, Replay: r.sides.Replay.Archive}
		group.Go(func() error {
			progress.Report(others, "comparing journey %d of %d", i+1, len(trials))
			if err := r.pair.Judge(others, t, max(1, len(t.Replay))); err != nil || r.Passes == 1 {
				return err
			}
			return r.pair.Confirm(others, t, r.Passes)
		})
	}
	if err := group.Wait(); err != nil || !r.MeasurePerturbation && !r.doubtsClock(trials) {
		return trials, err
	}
	if err := r.driveControls(ctx, trials[0]); err != nil {
		return nil, err
	}
	return trials, r.pair.Judge(ctx, trials[0], 1)
}

// side reads its source late, since a fresh capture's archive is not there at first.
func (r *run) side(source *pass.Source) pair.Side {
	responses := &traffic.Store{}
	return func(journey archive.Journey) pass.Spec {
		spec := r.base.Taking(journey)
		spec.Source, spec.Responses, spec.Reference = *source, responses, source == &r.sides.Live
		spec.IsCopy = !spec.Reference
		if source.Archive != nil {
			spec.Number = 1 + slices.IndexFunc(source.Archive.Transcript.Journeys, func(own archive.Journey) bool { return own.Name == journey.Name })
		}
		return spec
	}
}

// takeFirst makes every pass of the first journey, and finds the further ones. The reference's first pass plans it, and one of each side
// repeats it a step behind. The others run beside the planning of further journeys, which keeps only one core busy.
// The replays of a fresh capture have to wait until the reference has taken all its journeys.
func (r *run) takeFirst(ctx context.Context, tell func([]archive.Entry)) ([]*pair.Trial, error) {
	first, recorded := r.pair.NewTrial(archive.Journey{}), r.recordedJourneys()
	first.Live, first.Replay = make([]*pass.Result, r.Passes), make([]*pass.Result, r.Passes)
	trials, tour := []*pair.Trial{first}, pass.NewTour(r.setup)
	leading := r.pair.Reference(first.Journey).Planning(first.Journey, tour.First)
	if recorded != nil {
		first.Transcript, leading = *recorded, r.pair.Reference(archive.Journey{Steps: recorded.Actions})
		for _, journey := range recorded.Journeys {
			trials = append(trials, r.pair.NewTrial(journey))
		}
	}
	leading.Prepare, leading.Store = r.checkSelectors, r.store

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(passesAtOnce)
	var done atomic.Int32
	take := func(spec pass.Spec, into **pass.Result) (err error) {
		if *into, err = pass.Run(ctx, spec); err == nil {
			progress.Report(ctx, "%d of %d passes done", done.Add(1), 2*r.Passes)
		}
		return err
	}
	planned, captured := make(chan struct{}), make(chan struct{})
	follow := func(side pair.Side, results []*pass.Result, counted int) {
		for i := range results {
			spec := side(first.Journey)
			spec.Journey, spec.Coverage = leading.Journey, i == counted
			group.Go(func() error {
				if i > 0 && recorded == nil && !await(ctx, planned) {
					return context.Cause(ctx)
				}
				return take(spec, &results[i])
			})
		}
	}
	progress.Report(ctx, "loading the page")
	group.Go(func() error {
		own := leading
		if r.firstArchive() == nil {
			own.StreamTimes = nil
		}
		if err := take(own, &first.Live[0]); err != nil {
			return err
		}
		tell(first.Live[0].Entries())
		close(planned)
		if recorded != nil {
			return nil
		}
		further, err := r.takeFurther(ctx, tour, leading, first)
		if trials = append(trials, further...); err == nil {
			close(captured)
		}
		return err
	})
	follow(r.pair.Reference, first.Live[1:], -1)
	if r.store != nil && !await(ctx, captured) {
		return nil, group.Wait()
	}
	follow(r.pair.Copy, first.Replay, 0)
	err := group.Wait()
	first.Journey.Steps = leading.Journey.Actions()
	return trials, err
}

// await is false if ctx ends first.
func await(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return false
	}
}

// takeFurther has the reference plan the rest of its tour, and publishes a capture.
func (r *run) takeFurther(ctx context.Context, tour *pass.Tour, spec pass.Spec, first *pair.Trial) (trials []*pair.Trial, err error) {
	first.Transcript.Reach, first.Transcript.Refusals = first.Live[0].Reach, first.Live[0].Refusals
	// An archive of one journey cannot answer for others.
	if a := r.firstArchive(); a != nil && !a.Transcript.Toured {
		return nil, nil
	}
	results, err := tour.Further(ctx, spec, first.Live[0])
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		t := r.pair.NewTrial(archive.Journey{Name: result.Name, Variant: result.Variant, Conditions: result.Conditions, Steps: result.Actions})
		t.Live, t.Transcript.Reach, t.Transcript.Refusals = []*pass.Result{result}, result.Reach, result.Refusals
		trials = append(trials, t)
	}
	if r.store != nil {
		r.sides.Replay.Archive, err = first.Live[0].Publish(r.store, r.setup, results...)
	}
	return trials, err
}

// wouldTypeMask is true if a live side would get the steps of an archive, one of which typed a password.
func (r *run) wouldTypeMask() bool {
	hasLiveSide := r.sides.Live.URL != nil || r.sides.Replay.URL != nil
	return hasLiveSide && slices.ContainsFunc(r.setup.Intent.Steps, func(step archive.Action) bool { return step.Masked })
}

// recordedJourneys returns the transcript whose journeys every pass takes, or nil if the reference is to plan them.
func (r *run) recordedJourneys() *archive.Transcript {
	recorded := r.sides.Live.Archive
	// An archive that a budget cut short cannot answer for a longer drive.
	if other := r.sides.Replay.Archive; recorded == nil && other != nil && strings.HasPrefix(other.Termination.Reason, "budget-") {
		recorded = other
	}
	// Asking for other steps than the archive's own means planning afresh.
	if recorded == nil || !recorded.Transcript.Driven || len(r.Steps) > 0 || r.setup.Intent.Interact != recorded.Transcript.Interact {
		return nil
	}
	return &recorded.Transcript
}
