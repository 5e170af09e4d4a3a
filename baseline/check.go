package baseline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// confirmingPasses is how often a journey that differs is taken, to tell a steady difference from noise.
const confirmingPasses = 3

// Check takes the journeys of the baseline in dir on the build that gate.Against names. It writes nothing to the baseline.
// An error means that there is no verdict.
func Check(ctx context.Context, dir string, opts ...gate.Option) (_ *gate.Report, err error) {
	terms := settings.TermsOf(ctx)
	defer func() { err = terms.Error(err) }()
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	c, err := check(ctx, dir, settings.Check, opts)
	if err != nil {
		return nil, err
	}
	return c.report, nil
}

// checker is one check on its way.
type checker struct {
	*app
	pair *pair.Pair
	// trials has an entry for each journey that is this check's to take.
	trials []*trial
	report *gate.Report
	undo   map[string]pass.Patch
	// stop is set if the check has ended at a proven cause.
	stop *earlyStop
}

type trial struct {
	*pair.Trial
	stored *journey
	// cached is true while its reference comes from the cache.
	cached bool
}

func check(ctx context.Context, dir string, command settings.Command, opts []gate.Option) (*checker, error) {
	o, err := judge.Gather(command, settings.TermsOf(ctx), opts...)
	if err != nil {
		return nil, err
	}
	if o.Against == "" {
		return nil, wording.Errorf("there is no build to check; give its URL with %v", settings.Against)
	}
	b, err := Open(dir)
	if err != nil {
		return nil, err
	}
	a, err := newApp(b, o.Against, o)
	if err != nil {
		return nil, err
	}
	if b.SignedIn && a.setup.StorageState+a.setup.User == "" {
		return nil, wording.Errorf("the baseline was recorded signed in; sign this build in too, with %v", settings.StorageState)
	}
	if (b.User == "") != (a.setup.User == "") {
		return nil, wording.Errorf("a check must sign in as its baseline did; give %v to both or to neither", settings.User)
	}
	if err := a.setup.RequireVariants(b.Variants); err != nil {
		return nil, err
	}
	c := &checker{app: a, pair: a.pair()}
	if err := c.choose(); err != nil {
		return nil, err
	}
	unchanged := c.unchangedJourneys(ctx)
	for _, t := range c.trials {
		if unchanged[t.stored] {
			t.Report = judge.Skipped(c.describe(t.stored))
		}
	}
	if err := c.takeAll(ctx); err != nil {
		return nil, err
	}
	if err := c.confirm(ctx); err != nil {
		return nil, err
	}
	return c, c.sumUp(ctx)
}

func (c *checker) choose() error {
	share, _ := shard.Parse(c.Shard)
	for _, name := range c.OnlyJourneys {
		if !slices.ContainsFunc(c.journeys, func(j *journey) bool { return j.Name == name }) {
			return wording.Errorf("%s has no journey named %q; take the name for %v from a report", c.dir, name, settings.OnlyJourneys)
		}
	}
	// The journeys are in the order of their lengths, so shards that take turns get about as much each.
	for i, j := range c.journeys {
		if share.Takes(uint64(i)) && (len(c.OnlyJourneys) == 0 || slices.Contains(c.OnlyJourneys, j.Name)) {
			t := &trial{Trial: c.pair.NewTrial(j.Journey), stored: j}
			t.Transcript, t.Doubts, t.Expected = c.evidenceOf(nil).Transcript, j.doubts, j.expected
			t.Variables = j.variables
			c.trials = append(c.trials, t)
		}
	}
	if len(c.trials) == 0 {
		return wording.Errorf("this shard has none of the baseline's %d journeys; give fewer shards in %v", len(c.journeys), settings.Shard)
	}
	return nil
}

// take holds a journey to its stored digests. Only where they differ is the reference's evidence made anew, and compared.
func (c *checker) take(ctx context.Context, t *trial) (err error) {
	spec := c.pair.Copy(t.Journey)
	spec.Coverage = true
	result, err := pass.Run(ctx, spec)
	if err != nil {
		return err
	}
	if obstacle := result.Landing.Obstacle; obstacle != "" && c.SignedIn {
		return errors.New("the build is signed out: " + obstacle.Explain(settings.TermsOf(ctx)))
	}
	t.Replay = []*pass.Result{result}
	isSame := false
	if c.Compare == judge.Behaviour && len(t.Expected) == 0 && c.Passes == 1 {
		var summaries []judge.Summary
		if summaries, t.Report, err = judge.Summarise(t.Evidence, c.Options); err != nil {
			return err
		}
		isSame = sameDigests(summaries, t.stored.checkpoints)
	}
	if !isSame {
		t.Live = c.readCache(t, result)
		t.cached = t.Live != nil
		if err := c.pair.Judge(ctx, t.Trial, c.Passes); err != nil {
			return err
		}
		c.writeCache(t)
	}
	if t.Report.Verdict == gate.Pass {
		t.Live, t.Replay = nil, nil
		if t != c.trials[0] {
			t.Report.WithoutScreenshots()
		}
	}
	return nil
}

// confirm takes the journeys that differ again, the one that differs soonest first. Once one is proven to
// fail, the others are taken again only where the server varies, since equal answers give equal passes.
func (c *checker) confirm(ctx context.Context) error {
	differing := slices.DeleteFunc(slices.Clone(c.trials), func(t *trial) bool {
		return t.Report.Verdict == gate.Pass || t.Live == nil || c.stop != nil && t == c.stop.at
	})
	slices.SortStableFunc(differing, func(a, b *trial) int { return a.FirstDifference() - b.FirstDifference() })
	passes := max(c.Passes, confirmingPasses)
	if c.stop != nil {
		passes = 1
	}
	for i, t := range differing {
		progress.Report(ctx, "confirming: journey %d of %d", i+1, len(differing))
		if passes > 1 {
			if err := c.refresh(ctx, t); err != nil {
				return err
			}
		}
		if err := c.pair.Confirm(ctx, t.Trial, passes); err != nil {
			return err
		}
		if t.Report.Verdict == gate.Fail {
			passes = 1
		}
	}
	return nil
}

// refresh makes a cached reference anew before a journey is confirmed, since fonts may have changed.
func (c *checker) refresh(ctx context.Context, t *trial) error {
	if !t.cached {
		return nil
	}
	t.Live, t.cached = nil, false
	if err := c.pair.Judge(ctx, t.Trial, 1); err != nil {
		return err
	}
	c.writeCache(t)
	return nil
}

func (c *checker) sumUp(ctx context.Context) (err error) {
	var reports []*gate.Report
	var trials []*pair.Trial
	terms := settings.TermsOf(ctx)
	for _, t := range c.trials {
		reports, trials = append(reports, t.Report), append(trials, t.Trial)
		if t.stored.writes && t.Report.Network.Replay.Held > 0 && !c.Disposable {
			t.Report.Withhold(gate.Network, "the server's answers to writes", terms.Sprintf("they were recorded, and the writes were now held back; if the server's data may change, add %v", settings.Disposable))
		}
	}
	c.report = judge.Merge(reports, c.Options)
	c.report.Shard, c.report.Sides.Live = c.Shard, gate.Side{Name: "baseline", URL: c.dir}
	c.report.Sides.Replay.Name, c.report.Sides.Replay.URL = "copy", redact.URL(pass.Source{URL: c.address}.Address())
	if c.Shard != "" {
		c.report.Plan = c.plan()
	}
	if len(c.trials) < len(c.journeys) && c.Shard != "" && !c.PartialOK {
		c.report.Withhold(gate.Interaction, judge.OtherShards, terms.Sprintf("merge the reports of all shards with %v, or let this one pass by itself with %v", wording.Command("clonegate merge"), settings.PartialOK))
	}
	// A journey whose digests are equal uses no entry.
	c.report.UnusedAllows = nil
	if stop := c.stop; stop != nil {
		if left := len(stop.left); left > 0 {
			c.report.Notes = append(c.report.Notes, fmt.Sprintf("%d of %d journeys were not compared, since a proven cause is the only change in what they are served", left, len(c.trials)+left))
		}
		if !slices.ContainsFunc(c.trials, func(t *trial) bool { return t != stop.at && t.Report.Verdict == gate.Fail }) {
			c.report.Causes, c.undo = stop.causes, stop.undo
			return nil
		}
	}
	c.report.Causes, c.undo, err = c.pair.Causes(ctx, trials, false)
	return err
}

// plan tells the shards of one check from those of another baseline, or of other journeys.
func (c *checker) plan() string {
	hash := xxhash.New()
	fmt.Fprintln(hash, c.OnlyJourneys)
	for _, j := range c.journeys {
		fmt.Fprintln(hash, j.Name, j.checkpoints, j.expected)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
