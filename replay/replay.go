// Package replay runs an archived page at its own URL, with its own scripts and no network.
package replay

import (
	"context"
	"encoding/json"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/pass/observe"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/traffic"
)

// Options say how an archive is replayed.
type Options struct {
	// Page is the URL or path of the page to open in a whole site. By default it is the first.
	Page string
	// Eval is an expression to evaluate in the page after the drive.
	Eval string
	// RestoreTiming has responses arrive on the recorded schedule.
	RestoreTiming bool
	// Open shows the page in a visible browser on the real clock, undriven, until its window is closed or ctx ends.
	Open bool
	// Instrument runs the page under the hooks that extract observes with, and fills in Result.Observed.
	Instrument bool
	// Screenshot keeps a picture of the viewport at the end.
	Screenshot bool
}

// Result is what a replay showed.
type Result struct {
	URL string `json:"url"`
	// Aborted lists what the page asked for and the archive could not answer.
	Aborted []archive.Miss `json:"aborted"`
	// Unservable counts the recorded requests for which the archive holds no usable response.
	Unservable int `json:"unservable"`
	// Served counts the requests that were answered.
	Served int    `json:"served"`
	Motion Motion `json:"motion"`
	// Value is the result of Options.Eval.
	Value json.RawMessage `json:"value,omitempty"`
	// Observed counts what the hooks saw, by kind: effect, shader, context and listener.
	Observed map[string]int `json:"observed,omitzero"`
	// Warnings say where this replay differs from the capture's conditions.
	Warnings []string `json:"warnings,omitempty"`
	// Screenshot is a PNG, if Options.Screenshot asked for one.
	Screenshot []byte `json:"-"`
}

// Motion counts what was seen to move during a replay.
type Motion struct {
	// Animated counts the elements with a CSS animation, a transition or a Web Animation.
	Animated int `json:"animated"`
	// Scripted counts the elements whose style or attributes a script changed again and again.
	Scripted int `json:"scripted"`
	// Canvases counts the canvases whose picture changed.
	Canvases int `json:"canvases"`
}

// ExitCode is 0 if everything was served, and 1 if something was aborted.
func (r *Result) ExitCode() int { return min(len(r.Aborted), 1) }

// Run verifies the archive in dir, replays it and repeats its recorded drive.
func Run(ctx context.Context, dir string, options Options) (*Result, error) {
	spec, err := pass.ArchivedPage(dir, options.Page)
	if err != nil {
		return nil, err
	}
	a := spec.Archive
	ctx, closeBrowser := chromium.Share(ctx)
	defer closeBrowser()

	result := &Result{URL: a.URL, Unservable: traffic.Unservable(a)}
	spec.OnSchedule = options.RestoreTiming
	spec.Then = func(ctx context.Context, page *drive.Page) error { return result.finish(ctx, page, options) }
	if options.Instrument {
		if options.Open {
			return nil, wording.Errorf("%v shows the page without hooks, so it cannot go with %v; leave one out", wording.Setting("open"), wording.Setting("instrument"))
		}
		observe.Instrument(&spec)
	}
	running := ctx
	if options.Open {
		spec.Mode, spec.Plain, spec.Journey = chromium.Windowed, true, drive.RecordedJourney(nil)
		// Ctrl-C is how a person ends the show, and the result is still owed.
		running = context.WithoutCancel(ctx)
		spec.Then = func(running context.Context, page *drive.Page) error {
			progress.Report(ctx, "close the window, or press Ctrl-C, to finish")
			defer page.AwaitClose(ctx)
			return result.finish(running, page, options)
		}
	}
	progress.Report(ctx, "replaying %s", a.URL)
	seen, err := pass.Run(running, spec)
	if err != nil {
		return nil, err
	}
	if seen.Stopped != nil {
		result.Warnings = append(result.Warnings, "the drive ended early: "+wording.From(ctx).Text(seen.Stopped))
	}
	result.Warnings = append(result.Warnings, seen.BrowserNotes(a)...)
	result.Aborted = seen.Misses()
	for _, record := range seen.Traffic {
		if record.Miss == nil && record.Status != 0 {
			result.Served++
		}
	}
	moved := evidence.MotionOf(seen.Checkpoints)
	result.Motion = Motion{Animated: moved.Animated, Scripted: moved.Scripted, Canvases: moved.Canvases}
	return result, nil
}

func (r *Result) finish(ctx context.Context, page *drive.Page, options Options) (err error) {
	if options.Instrument {
		if r.Observed, err = observe.Count(ctx, page); err != nil {
			return err
		}
	}
	if options.Eval != "" {
		if r.Value, err = page.Eval(ctx, options.Eval); err != nil {
			return wording.Errorf("%v failed: %w", wording.Setting("eval"), err)
		}
	}
	if options.Screenshot {
		r.Screenshot, err = page.Observer.Screenshot(ctx)
	}
	return err
}
