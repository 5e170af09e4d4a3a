package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// passesAtOnce bounds the pages that are open together.
const passesAtOnce = 6

// drive makes every pass. The reference's first pass plans the journey, and the others repeat
// it a step behind. Only the replays of a fresh capture have to wait for it to end.
func (r *run) drive(ctx context.Context) error {
	journey, plans := r.journey()
	return r.driveJourney(ctx, journey, plans)
}

func (r *run) driveJourney(ctx context.Context, journey *drive.Journey, plans bool) error {
	e := &r.evidence
	e.Live, e.Replay = make([]*pass.Result, r.Passes), make([]*pass.Result, r.Passes)
	if r.wouldTypeMask() {
		return errors.New("a step of the archive typed a password, which it does not hold; give the steps again, as when it was captured")
	}
	streamTimes, tell := pass.NewStreamTimes(r.setup.Rules)
	recorded := r.firstArchive()
	if recorded != nil {
		tell(recorded.Entries)
	}
	base := pass.Spec{Setup: r.setup, Journey: journey, StreamTimes: streamTimes, Album: &evidence.Album{}}

	outer := ctx
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(passesAtOnce)
	var done atomic.Int32
	one := func(spec pass.Spec, into **pass.Result) (err error) {
		if *into, err = pass.Run(ctx, spec); err == nil {
			progress.Report(ctx, "%d of %d passes done", done.Add(1), 2*r.Passes)
		}
		return err
	}
	progress.Report(ctx, "loading the page")
	reference := base
	reference.Source, reference.Reference = r.sides.Live, true
	captured := make(chan struct{})
	group.Go(func() (err error) {
		first := reference
		first.Prepare = r.checkSelectors
		if first.Plans, first.Store = plans, r.store; recorded == nil {
			first.StreamTimes = nil
		}
		if err := one(first, &e.Live[0]); err != nil {
			return err
		}
		if recorded == nil {
			tell(e.Live[0].Entries())
		}
		if r.store != nil {
			r.sides.Replay.Archive, err = e.Live[0].Publish(r.store, r.setup)
		}
		if err == nil {
			close(captured)
		}
		return err
	})
	for i := 1; i < r.Passes; i++ {
		group.Go(func() error { return one(reference, &e.Live[i]) })
	}
	if r.store != nil {
		select {
		case <-captured:
		case <-ctx.Done():
			return group.Wait()
		}
	}
	base.Source = r.sides.Replay
	for i := range r.Passes {
		group.Go(func() error { return one(base, &e.Replay[i]) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if plans {
		r.evidence.Transcript = archive.Transcript{Interact: r.setup.Intent.Interact, Reach: e.Live[0].Reach, Refusals: e.Live[0].Refusals}
	}
	if sealed := pass.SealForBoth(journey.Actions(), e.Live[0], e.Replay); sealed != nil && r.store == nil {
		return r.driveJourney(outer, drive.RecordedJourney(sealed), false)
	}
	all := slices.Concat(e.Live, e.Replay)
	if r.MeasurePerturbation {
		if err := r.driveControls(outer, base); err != nil {
			return err
		}
		for _, control := range e.Controls {
			all = append(all, control.Result)
		}
	}
	e.HasSecrets = !pass.ReplaceSecrets(r.setup.Rules, slices.DeleteFunc(all, func(result *pass.Result) bool { return result == nil })...).Empty()
	return nil
}

// wouldTypeMask is true if a live side would get the steps of an archive, one of which typed a password.
func (r *run) wouldTypeMask() bool {
	hasLiveSide := r.sides.Live.URL != nil || r.sides.Replay.URL != nil
	return hasLiveSide && slices.ContainsFunc(r.setup.Intent.Steps, func(step archive.Action) bool { return step.Masked })
}

// journey returns the actions that every pass takes, and whether the reference has yet to plan them.
func (r *run) journey() (journey *drive.Journey, plans bool) {
	recorded := r.sides.Live.Archive
	// An archive that a budget cut short cannot answer for a longer drive.
	if other := r.sides.Replay.Archive; recorded == nil && other != nil && strings.HasPrefix(other.Termination.Reason, "budget-") {
		recorded = other
	}
	// Asking for other steps than the archive's own means planning afresh.
	if recorded == nil || len(r.Steps) > 0 || r.setup.Intent.Interact != recorded.Transcript.Interact && recorded.Transcript.Driven {
		return drive.NewJourney(), true
	}
	r.evidence.Transcript = recorded.Transcript
	return pass.RecordedDrive(recorded)
}
