package baseline

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
	"github.com/clonegate/clonegate/internal/traffic"
)

// each calls take for n journeys, several side by side.
func each(ctx context.Context, n int, doing string, take func(ctx context.Context, i int) error) error {
	return eachOf(ctx, "journey", n, doing, take)
}

func eachOf(ctx context.Context, what string, n int, doing string, take func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(pair.Workers())
	var done atomic.Int32
	for i := range n {
		group.Go(func() error {
			progress.Report(ctx, "%s: %s %d of %d", doing, what, done.Add(1), n)
			return take(ctx, i)
		})
	}
	return group.Wait()
}

// taken is a journey's first pass, with all that a baseline keeps of it.
type taken struct {
	*journey
	bodies map[string][]byte
	result *pass.Result
	// report is that of the pass against itself.
	report *gate.Report
}

// takeOnce records a journey. old, which may be nil, has the answers that its backend and third parties gave before.
func (r *recorder) takeOnce(ctx context.Context, j archive.Journey, old *journey) (t taken, err error) {
	scratch, remove, err := tempdir.Make("clonegate-record-")
	if err != nil {
		return t, err
	}
	defer remove()
	store, err := archive.Stage(filepath.Join(scratch, "archive"))
	if err != nil {
		return t, err
	}
	defer store.Discard()
	spec := r.live(j, nil)
	if old != nil {
		spec = r.live(j, r.replay(r.origin, old.responses, r.old.bodies))
	}
	spec.Store, spec.Coverage, spec.Reference = store, true, j.Start == ""
	if t.result, err = pass.Run(ctx, spec); err != nil {
		return t, err
	}
	// The backend has no answer for what the app asks now.
	if len(t.result.Misses()) > 0 && old != nil {
		return r.takeOnce(ctx, j, nil)
	}
	published, err := t.result.Publish(store, r.setup)
	if err != nil {
		return t, err
	}
	isBackend := backendOf(r.Baseline.Backend, r.origin)
	t.journey = &journey{Journey: j, writes: slices.ContainsFunc(t.result.Traffic, func(sent traffic.Record) bool {
		return explore.Writes(sent.Method) && !sent.Repeat && !isBackend(sent.Method, sent.URL) && sent.Step > len(judge.LoadOf(j.Steps))
	})}
	t.Steps = t.result.Actions
	if t.responses, t.bodies, err = keep(published, r.origin); err != nil {
		return t, err
	}
	if slices.ContainsFunc(t.Steps, func(step archive.Action) bool { return step.Masked }) {
		return t, errors.New("a step types a password, which a baseline must not hold; have it read from the environment, with `secret: CLONEGATE_PASSWORD`")
	}
	if old != nil {
		t.variables = old.variables
	}
	err = r.summarise(&t)
	return t, err
}

func (r *recorder) summarise(t *taken) (err error) {
	found := r.evidenceOf(nil, t.result)
	found.Variables = t.variables
	t.checkpoints, t.report, err = judge.Summarise(found, r.Options)
	for _, summary := range t.checkpoints {
		for i, text := range summary.Shows {
			summary.Shows[i] = moving(r.origin, storedOrigin).Replace(text)
		}
	}
	if err == nil && len(t.checkpoints) <= len(t.Steps) {
		t.Steps = t.Steps[:max(0, len(t.checkpoints)-1)]
	}
	return err
}

func (a *app) evidenceOf(live []*pass.Result, replay ...*pass.Result) judge.Evidence {
	return judge.Evidence{Live: live, Replay: replay, Setup: a.setup, Transcript: archive.Transcript{Interact: true, Reach: a.Reach}}
}

func sameDigests(a, b []judge.Summary) bool {
	return slices.EqualFunc(a, b, func(x, y judge.Summary) bool { return x.Digest == y.Digest })
}

var errChanged = errors.New("the app has changed")

// confirmOld keeps the whole baseline if each of its journeys is served the same and does the same.
func (r *recorder) confirmOld(ctx context.Context) (reports []*gate.Report, unchanged bool, err error) {
	if !r.whole {
		return nil, false, nil
	}
	reports = make([]*gate.Report, len(r.old.journeys))
	err = each(ctx, len(reports), "comparing with the last recording", func(ctx context.Context, i int) error {
		old := r.old.journeys[i]
		kept, _, report, err := r.evidenceFor(ctx, old.Journey, old)
		if reports[i] = report; err == nil && kept != old {
			return errChanged
		}
		return err
	})
	if errors.Is(err, errChanged) {
		return nil, false, nil
	}
	r.journeys = r.old.journeys
	return reports, true, err
}

func (r *recorder) takeEvidence(ctx context.Context, journeys []archive.Journey) ([]*gate.Report, error) {
	reports := make([]*gate.Report, len(journeys))
	r.journeys = make([]*journey, len(journeys))
	var keeping sync.Mutex
	kept := maps.Clone(r.old.bodies)
	err := each(ctx, len(journeys), "taking evidence", func(ctx context.Context, i int) (err error) {
		var old *journey
		if at := slices.IndexFunc(r.old.journeys, func(j *journey) bool { return j.Name == journeys[i].Name }); at >= 0 && r.old.hasBodiesOf(r.old.journeys[at]) {
			old = r.old.journeys[at]
		}
		var bodies map[string][]byte
		r.journeys[i], bodies, reports[i], err = r.evidenceFor(ctx, journeys[i], old)
		keeping.Lock()
		defer keeping.Unlock()
		maps.Copy(kept, bodies)
		return err
	})
	r.bodies = kept
	return reports, err
}

func (b *Baseline) hasBodiesOf(j *journey) bool {
	return len(j.responses) > 0 && !slices.ContainsFunc(j.responses, func(r response) bool { return r.Body != "" && b.bodies[r.Body] == nil })
}

// evidenceFor takes a journey with its control passes: once more live, to learn what is noise, and once from its
// stored responses, to see that a check can make its evidence anew. It returns old itself if that still holds.
func (r *recorder) evidenceFor(ctx context.Context, j archive.Journey, old *journey) (*journey, map[string][]byte, *gate.Report, error) {
	first, err := r.takeOnce(ctx, j, old)
	if err != nil {
		return nil, nil, nil, err
	}
	mayStay := old != nil && len(old.expected) == 0
	if mayStay && sameDigests(old.checkpoints, first.checkpoints) && sameResponses(old.responses, first.responses) && old.doubts.IsEmpty() {
		return old, nil, first.report.WithoutScreenshots(), nil
	}
	live, varied := []*pass.Result{first.result}, map[string]bool{}
	// A server that has given another journey the very same answers has shown that they are steady.
	if !r.seen.hasAll(first.responses) {
		answers := &Baseline{manifest: r.manifest, bodies: first.bodies}
		second, err := (&recorder{app: r.app, old: answers}).takeOnce(ctx, j, first.journey)
		if err != nil {
			return nil, nil, nil, err
		}
		live, varied = append(live, second.result), differing(first.responses, second.responses)
	}
	if known := judge.VariablesOf(r.setup, live); !known.IsZero() || !first.variables.IsZero() {
		first.variables = known
		if err := r.summarise(&first); err != nil {
			return nil, nil, nil, err
		}
	}
	var controls []*judge.ControlPass
	if load := len(judge.LoadOf(j.Steps)); j.Start+j.Variant == "" && len(j.Conditions) == 0 && load >= len(explore.LoadMoments) && first.result.MayBeDisturbed(load) {
		controls = append(controls, pair.ControlPass(ctx, judge.ClockControl, r.live(j, r.replay(r.origin, first.responses, first.bodies)), live))
	}
	judgeAgainst := func(responses []response, bodies map[string][]byte) (*gate.Report, error) {
		replayed, err := pass.Run(ctx, r.stored(first.Journey, r.replay(r.origin, responses, bodies)))
		if err != nil {
			return nil, err
		}
		found := r.evidenceOf(live, replayed)
		found.Controls = controls
		return judge.Passes(found, r.Options)
	}
	// Only what the server makes up anew each time is unlike the old responses.
	if mayStay && len(varied) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(differing(old.responses, first.responses))), func(request string) bool { return !varied[request] }) {
		report, err := judgeAgainst(old.responses, r.old.bodies)
		if err != nil || report.Verdict != gate.Fail && report.Doubts().Equal(old.doubts) {
			return old, nil, report.WithoutScreenshots(), err
		}
	}
	report, err := judgeAgainst(first.responses, first.bodies)
	if err != nil {
		return nil, nil, nil, err
	}
	first.doubts = report.Doubts()
	for i := range report.Residual {
		report.Residual[i].Note = "the stored responses do not give the page back as it was"
	}
	if mayStay && sameDigests(old.checkpoints, first.checkpoints) && sameResponses(old.responses, first.responses) && first.doubts.Equal(old.doubts) {
		return old, nil, report.WithoutScreenshots(), nil
	}
	return first.journey, first.bodies, report.WithoutScreenshots(), nil
}

// differing names the kinds of request that two passes were answered otherwise.
func differing(a, b []response) map[string]bool {
	unlike := map[string]bool{}
	for _, both := range [][2][]response{{a, b}, {b, a}} {
		theirs := byRequest(both[1])
		for _, group := range byRequest(both[0]) {
			if !slices.ContainsFunc(theirs, func(other []response) bool { return sameResponses(group, other) }) {
				unlike[explore.Template(group[0].Request)] = true
			}
		}
	}
	return unlike
}

// seenResponses holds the answers that journeys have been given.
type seenResponses struct{ answers sync.Map }

func keyOfAnswers(group []response) string { return hashOf(encode(withoutCookies(group), 0)) }

// hasAll notes responses, and reports whether each had been noted before.
func (s *seenResponses) hasAll(responses []response) bool {
	all := true
	for _, group := range byRequest(responses) {
		_, known := s.answers.LoadOrStore(keyOfAnswers(group), true)
		all = all && known
	}
	return all
}

// has is true if each of some responses has been noted.
func (s *seenResponses) has(responses []response) bool {
	return !slices.ContainsFunc(byRequest(responses), func(group []response) bool {
		_, known := s.answers.Load(keyOfAnswers(group))
		return !known
	})
}
