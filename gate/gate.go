// Package gate answers whether a copy of a web page behaves like its original.
//
// Check drives both sides alike, several times each, under a virtual clock, and compares
// them element by element at every checkpoint. A PASS covers what was observed and nothing
// more: read Report.Coverage to see how much that was.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Check captures the URL target and compares the live page with its replay. With Against, it
// compares target with another side, and each may be a URL or an archive's directory.
// An error means that there is no verdict, and leaves no archive behind.
func Check(ctx context.Context, target string, opts ...Option) (report *Report, err error) {
	terms := settings.TermsOf(ctx)
	defer func() { err = terms.Error(err) }()
	o, err := judge.Gather(settings.Gate, terms, opts...)
	if err != nil {
		return nil, err
	}
	r := &run{Options: o}
	if err := r.openSides(target); err != nil {
		return nil, err
	}
	if o.Against == "" {
		o.Out = cmp.Or(o.Out, pass.KeepDir(ctx))
		discard, stageErr := r.stage()
		if stageErr != nil {
			return nil, stageErr
		}
		defer func() { discard(err != nil) }()
	}
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()
	trials, err := r.drive(ctx)
	if err != nil {
		if invalid := (*selectorError)(nil); errors.As(err, &invalid) {
			return nil, invalid
		}
		return nil, err
	}
	return r.report(ctx, trials)
}

// run is one Check on its way.
type run struct {
	*judge.Options
	setup *pass.Setup
	sides Both[pass.Source]
	// store is set while the reference is being captured.
	store *archive.Writer
	// base is what all passes share.
	base pass.Spec
	pair *pair.Pair
}

func (r *run) openTarget(target string) (source pass.Source, err error) {
	if page := r.Opened[target]; page != nil {
		return pass.Source{Archive: page}, nil
	}
	if _, missing := os.Stat(target); missing != nil || strings.Contains(target, "://") {
		if source.URL, err = settings.ParseURL(target); err != nil && !strings.Contains(target, "://") {
			err = fmt.Errorf("%q is neither an archive's directory nor an http or https URL; write a URL with its scheme, like https://example.com/", redact.URL(target))
		}
		return source, err
	}
	site, err := archive.OpenSite(target)
	if err != nil {
		return source, err
	}
	// A PASS on its first page would be taken for one on the site.
	if len(site.Pages) > 1 {
		return source, wording.Errorf("%s holds %d pages, and this gates one; %v gives each its verdict", target, len(site.Pages), wording.Command("clonegate gate ARCHIVE --against URL"))
	}
	source.Archive, err = site.Open(site.Pages[0])
	return source, err
}

func (r *run) openSides(target string) (err error) {
	if r.sides.Live, err = r.openTarget(target); err != nil {
		return err
	}
	if r.Against != "" {
		r.sides.Replay, err = r.openTarget(r.Against)
	} else if r.sides.Live.Archive != nil {
		err = wording.Errorf("an archive needs something to be compared with; add %v with a URL or another archive", settings.Against)
	}
	if err != nil {
		return err
	}
	like := r.firstArchive()
	if r.setup, err = pass.NewSetup(r.Driving, like); err != nil {
		return err
	}
	for _, side := range []pass.Source{r.sides.Live, r.sides.Replay} {
		if side.URL != nil && like != nil {
			r.setup.InheritHosts(like, side.URL)
		}
	}
	return r.refuseOverridden()
}

// refuseOverridden refuses a setting that an archive would leave without effect.
func (r *run) refuseOverridden() error {
	if r.StorageState != "" && r.sides.Live.Archive != nil && r.sides.Replay.Archive != nil {
		return wording.Errorf("%v signs in to a live page, and both sides are archives; leave it out", settings.StorageState)
	}
	if r.AgainstStorageState != "" && r.sides.Replay.URL == nil {
		return wording.Errorf("%v signs in to a live copy; give its URL with %v, or leave it out", settings.AgainstStorageState, settings.Against)
	}
	asked := r.Settings
	if r.Like != "" {
		asked = r.setup.Settings
	}
	for _, a := range []*archive.Archive{r.sides.Live.Archive, r.sides.Replay.Archive} {
		if a == nil {
			continue
		}
		if own := a.Environment.Replay; cmp.Or(asked.Epoch, own.Epoch) != own.Epoch || cmp.Or(asked.Seed, own.Seed) != own.Seed {
			return wording.Errorf("%s replays only with its own epoch and seed; leave out %v and %v, or capture it again with them", a.Dir, settings.Epoch, settings.Seed)
		}
	}
	return nil
}

// firstArchive returns the archive whose settings both sides run with, or nil.
func (r *run) firstArchive() *archive.Archive {
	if r.sides.Live.Archive != nil {
		return r.sides.Live.Archive
	}
	return r.sides.Replay.Archive
}

// stage makes room for the capture. discard removes what is not to be kept.
func (r *run) stage() (discard func(failed bool), err error) {
	dir, removeScratch := r.Out, func() {}
	if dir == "" {
		if dir, removeScratch, err = tempdir.Make("clonegate-gate-"); err != nil {
			return nil, err
		}
		dir = filepath.Join(dir, "archive")
	}
	discard = func(failed bool) {
		if r.store != nil {
			r.store.Discard()
		}
		if published := r.sides.Replay.Archive; failed && published != nil {
			os.RemoveAll(published.Dir)
		}
		removeScratch()
	}
	if r.store, err = archive.Stage(dir); err != nil {
		discard(true)
		return nil, err
	}
	return discard, nil
}

func (r *run) report(ctx context.Context, trials []*pair.Trial) (_ *Report, err error) {
	var reports []*Report
	for _, t := range trials {
		reports = append(reports, t.Report)
	}
	report := judge.Merge(reports, r.Options)
	if report.Causes, _, err = r.pair.Causes(ctx, trials, r.Passes == 1 || r.Against == ""); err != nil {
		return nil, err
	}
	for side, a := range map[*Side]*archive.Archive{&report.Sides.Live: r.sides.Live.Archive, &report.Sides.Replay: r.sides.Replay.Archive} {
		if a != nil && (r.Against != "" || r.Out != "") {
			side.Archive = a.Dir
		}
	}
	report.Archive = cmp.Or(report.Sides.Replay.Archive, report.Sides.Live.Archive)
	for _, side := range []pass.Source{r.sides.Live, r.sides.Replay} {
		report.Notes = slices.Compact(append(report.Notes, r.setup.StorageNotes(side.URL)...))
	}
	if r.Out != "" && r.setup.StorageState+r.setup.User != "" {
		report.Notes = append(report.Notes, pass.LoggedInWarning)
	}
	return report, nil
}
