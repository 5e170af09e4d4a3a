package baseline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/explore/search"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const defaultBudget = 600

// Recording says what Record has written.
type Recording struct {
	Baseline string `json:"baseline"`
	// Changed is false if the folder was left as it was.
	Changed bool `json:"changed"`
	// Journeys, Steps and Pages count what a check will take. Searched counts the steps that it took to find them.
	Journeys int `json:"journeys"`
	Steps    int `json:"steps"`
	Pages    int `json:"pages"`
	Searched int `json:"searched"`
	// BudgetSpent is true if the search was still finding something new when it ended.
	BudgetSpent  bool          `json:"budgetSpent"`
	Coverage     gate.Coverage `json:"coverage"`
	NothingFound []string      `json:"nothingFound"`
	CodeNotRun   []gate.Code   `json:"codeNotRun"`
	// Gaps are evidence that could not be read, and noise that no allow entry covers. A check is INCOMPLETE while they last.
	Gaps            []gate.Field `json:"gaps"`
	SuggestedAllows []gate.Allow `json:"suggestedAllows,omitempty"`
	Notes           []string     `json:"notes,omitempty"`
	Hardening       *Hardening   `json:"hardening,omitempty"`
	// Report has the control passes, which the gaps are from.
	Report *gate.Report `json:"-"`
}

// ExitCode is 0, or 2 for a baseline with gaps.
func (r *Recording) ExitCode() int { return 2 * min(1, len(r.Gaps)) }

// Record explores the app at a URL, and writes its baseline to dir or renews the one there. It keeps the journeys
// that can still be taken, and rewrites nothing that is equal. On an error the folder is left as it was.
func Record(ctx context.Context, url, dir string, opts ...gate.Option) (_ *Recording, err error) {
	terms := settings.TermsOf(ctx)
	defer func() { err = terms.Error(err) }()
	o, err := judge.Gather(settings.Record, terms, opts...)
	if err != nil {
		return nil, err
	}
	return record(ctx, url, dir, o)
}

// recorder is one recording on its way.
type recorder struct {
	*app
	// old is what was in the folder, and whole is false if that was damaged or made with other settings.
	old       *Baseline
	whole     bool
	found     search.Result
	hardening *Hardening
	seen      seenResponses
}

func record(ctx context.Context, url, dir string, o *judge.Options) (*Recording, error) {
	if err := checkWritable(dir); err != nil {
		return nil, err
	}
	old, damage := salvage(dir)
	if newer, isNewer := errors.AsType[*newerError](damage); isNewer {
		return nil, newer
	}
	if o.RealClock {
		return nil, wording.Errorf("a baseline's journeys can be repeated only on the virtual clock; leave out %v", settings.Clock)
	}
	// A baseline is made for the comparison that a check makes by default.
	o.Compare = judge.Behaviour
	a, err := newApp(&Baseline{dir: dir, manifest: old.manifest, bodies: old.bodies}, url, o)
	if err != nil {
		return nil, err
	}
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	r := &recorder{app: a, old: old}
	if err := r.settle(ctx); err != nil {
		return nil, err
	}
	known, err := r.knownJourneys()
	if err != nil {
		return nil, err
	}
	r.whole = damage == nil && bytes.Equal(encode(old.manifest, 0), encode(r.manifest, 0)) && len(known) == len(old.journeys)
	reports, unchanged, err := r.confirmOld(ctx)
	if err == nil && !unchanged {
		reports, err = r.explore(ctx, known)
	}
	if err == nil && o.Harden {
		reports, err = r.harden(ctx, reports)
	}
	if err != nil {
		return nil, err
	}
	return r.finish(reports)
}

// settle fills in the manifest from the settings.
func (r *recorder) settle(ctx context.Context) error {
	browser, giveBack, err := chromium.Borrow(ctx, chromium.Stepped)
	defer giveBack()
	if err != nil {
		return err
	}
	// The page is told the same browser on every machine.
	r.setup.Settings.UserAgent = cmp.Or(r.setup.Settings.UserAgent, browser.UserAgent)
	m, rules := &r.manifest, r.setup.Rules
	m.Version, m.Start, m.Settings, m.SignedIn = formatVersion, (&pass.Result{Address: r.origin}).Local(pass.Source{URL: r.address}.Address()), r.setup.Settings, r.setup.StorageState+r.setup.User != ""
	m.StorageState = movedState(r.setup.StoredState(r.address), storedOrigin)
	m.User, m.Variants = r.setup.User, r.setup.VariantNames()
	m.Normalization = archive.Normalization{VolatileQueryKeys: rules.VolatileQueryKeys, VolatileBodyFields: rules.VolatileBodyFields, KeptCookies: rules.KeptCookies, Salt: rules.Salt}
	m.OnlyHosts, m.BlockHosts, m.Budget = r.setup.Hosts.Only, r.setup.Hosts.Block, cmp.Or(r.SearchBudget, m.Budget, defaultBudget)
	m.Backend = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Backend, r.Options.Backend))))
	r.base.Responses.WritesOnce = true
	return nil
}

// knownJourneys returns the old journeys, and those that the user has written.
func (r *recorder) knownJourneys() (known []archive.Journey, err error) {
	for _, j := range r.old.journeys {
		known = append(known, j.Journey)
	}
	for _, steps := range append([][]archive.Action{r.setup.Intent.Steps}, r.WrittenJourneys...) {
		if len(steps) == 0 {
			continue
		}
		steps, err := pass.WithStandIns(steps)
		if err != nil {
			return nil, err
		}
		j := archive.Journey{Written: true, Steps: slices.Concat([]archive.Action{explore.WholeLoad}, steps)}
		for i := range j.Steps {
			step := &j.Steps[i]
			step.N, step.Scripted, step.WaitMs = i+1, i > 0, cmp.Or(step.WaitMs, explore.ActionMs)
		}
		if !slices.ContainsFunc(known, func(other archive.Journey) bool { return idOf(other) == idOf(j) }) {
			known = append(known, j)
		}
	}
	return known, nil
}

func (r *recorder) searches() bool { return r.Interact == nil || *r.Interact }

// explore searches the app, and takes the evidence of the journeys that it keeps.
func (r *recorder) explore(ctx context.Context, known []archive.Journey) (reports []*gate.Report, err error) {
	spec, budget := r.live(archive.Journey{}, nil), r.Budget
	if !r.searches() {
		budget = 0
	}
	r.found, err = searchVariants(r.setup.VariantNames(), pass.Visit(ctx, spec), search.Config{
		Seed: uint64(r.setup.Settings.Seed), Budget: budget, Known: known, Workers: pair.Workers(),
		Progress: func(p search.Progress) {
			progress.Report(ctx, "exploring: %d of %d steps, %d journeys, %d pages, %d blocks of code", min(p.Steps, budget), budget, p.Journeys, p.Pages, p.Blocks)
		},
	})
	if err != nil {
		return nil, err
	}
	r.Reach, r.Sealed = r.found.Reach, nil
	for _, address := range r.base.Responses.Sealed() {
		r.Sealed = append(r.Sealed, moving(r.origin, storedOrigin).Replace(address))
	}
	for i, j := range r.found.Journeys {
		r.found.Journeys[i].Name = nameOf(j, r.Start)
	}
	return r.takeEvidence(ctx, slices.CompactFunc(r.found.Journeys, func(a, b archive.Journey) bool { return a.Name == b.Name }))
}

func (r *recorder) finish(reports []*gate.Report) (*Recording, error) {
	report := judge.Merge(reports, r.Options)
	if obstacle := report.Sides.Live.Obstacle; obstacle != "" {
		return nil, errors.New("nothing was recorded: " + report.Unobserved[0].Note)
	}
	sortJourneys(r.journeys)
	changed, err := r.write()
	result := &Recording{
		Baseline: r.dir, Changed: changed, Journeys: len(r.journeys), Searched: r.found.Steps, BudgetSpent: r.found.Spent, Report: report, Hardening: r.hardening,
		Coverage: report.Coverage, NothingFound: report.NothingFound, CodeNotRun: report.CodeNotRun, SuggestedAllows: report.SuggestedAllows,
		Gaps: append([]gate.Field{}, slices.Concat(report.Unobserved, report.Unstable, report.Residual)...), Notes: r.setup.StorageNotes(r.address),
	}
	pages := map[string]bool{}
	for _, j := range r.journeys {
		result.Steps, pages[cmp.Or(j.Start, r.Start)] = result.Steps+len(j.Steps), true
	}
	result.Pages = len(pages)
	if len(result.Gaps) > 0 {
		result.Notes = append(result.Notes, report.Notes...)
	}
	if r.SignedIn {
		result.Notes = append(result.Notes, "the app was signed in: the baseline holds no credentials, but it does hold what the pages showed of their user")
	}
	return result, err
}
