// Package capture archives a live page, so that it can be replayed offline.
//
// Credentials are never stored: each is blanked, or replaced by a stand-in wherever it stands.
package capture

import (
	"context"
	"net/url"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/traffic"
)

// Result describes a published archive.
type Result struct {
	Archive     string              `json:"archive"`
	HAR         string              `json:"har"`
	URL         string              `json:"url"`
	Termination archive.Termination `json:"termination"`
	Requests    int                 `json:"requests"`
	Actions     int                 `json:"actions"`
	Refusals    int                 `json:"refusals"`
	Held        int                 `json:"held"`
	// Landed is the page's address once it had loaded, if a redirect or a script had changed it.
	Landed string `json:"landed,omitempty"`
	// Notes say why the page may not be the one that was meant.
	Notes []string `json:"notes,omitempty"`
	// Warning is set when the archive may hold a logged-in user's data.
	Warning string `json:"warning,omitempty"`
}

// ExitCode is 0 for a complete archive, and 2 for one that was published incomplete.
func (r *Result) ExitCode() int {
	if r.Termination.Outcome == archive.Complete {
		return 0
	}
	return 2
}

// Page loads and drives url, and publishes the archive as dir, which must not exist. On an error nothing is left behind.
func Page(ctx context.Context, url, dir string, options Options) (*Result, error) {
	address, err := settings.ParseURL(url)
	if err != nil {
		return nil, err
	}
	setup, err := pass.NewSetup(options, nil)
	if err != nil {
		return nil, err
	}
	store, err := archive.Stage(dir)
	if err != nil {
		return nil, err
	}
	defer store.Discard()
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()

	sealed, recorded, err := visit{address: address, setup: setup, store: store}.run(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Archive: sealed.Dir, HAR: sealed.HAR(), URL: redact.URL(sealed.URL), Termination: sealed.Termination, Requests: len(sealed.Entries),
		Actions: len(sealed.Transcript.Actions), Refusals: len(sealed.Transcript.Refusals), Held: len(sealed.Transcript.Held),
	}
	if landed := redact.URL(recorded.Secrets.Replace(recorded.Landing.URL)); landed != redact.URL(result.URL) {
		result.Landed = landed
	}
	result.Notes = setup.StorageNotes(address)
	if obstacle := recorded.Landing.Obstacle; obstacle != "" {
		result.Notes = append(result.Notes, obstacle.Explain(wording.From(ctx)))
	}
	if sealed.Environment.LoggedIn {
		result.Warning = pass.LoggedInWarning
	}
	return result, nil
}

// visit is the capture of one page.
type visit struct {
	address *url.URL
	setup   *pass.Setup
	store   *archive.Writer
	// after, if set, sees the page after each step, and accept may refuse it before it is published.
	after  func(context.Context, *drive.Page, archive.Action, evidence.Checkpoint) error
	accept func(*pass.Result) error
}

func (v visit) run(ctx context.Context) (*archive.Archive, *pass.Result, error) {
	progress.Report(ctx, "loading the page")
	// The page is read as a gate reads it, since reading finds handlers and so shapes the plan.
	spec := pass.Spec{Source: pass.Source{URL: v.address}, Setup: v.setup, Reference: true, Store: v.store, After: v.after, Responses: &traffic.Store{}, Code: &pass.Code{}}
	tour := pass.NewTour(v.setup)
	recorded, err := pass.Run(ctx, spec.Planning(archive.Journey{}, tour.First))
	if err != nil {
		return nil, nil, err
	}
	if v.accept != nil {
		if err := v.accept(recorded); err != nil {
			return nil, nil, err
		}
	}
	further, err := tour.Further(ctx, spec, recorded)
	if err != nil {
		return nil, nil, err
	}
	progress.Report(ctx, "sealing the archive")
	sealed, err := recorded.Publish(v.store, v.setup, further...)
	return sealed, recorded, err
}
