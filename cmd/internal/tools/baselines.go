package tools

import (
	"context"
	"fmt"
	"io"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// withConfig is embedded in the input of a tool that takes a config's settings beside its arguments.
type withConfig struct {
	Config string `json:"config,omitempty" jsonschema:"a clonegate.yaml with allow entries, steps and other settings; an argument wins over it, and its webServer is not started"`
	withSettings
}

func (w *withConfig) load(ctx context.Context, command settings.Command) error {
	file, err := loadConfig(ctx, w.Config)
	if err != nil {
		return err
	}
	file.Shared.Apply(w.given.For(command)...)
	w.given = file.Shared.Values
	return nil
}

type recordInput struct {
	URL string `json:"url" jsonschema:"the app's http or https address"`
	withConfig
}

type checkBaselineInput struct {
	Baseline string `json:"baseline" jsonschema:"the baseline's folder"`
	withConfig
	DifferenceImage bool `json:"differenceImage,omitempty" jsonschema:"on FAIL, also return a picture of where the sides differ"`
}

type viewInput struct {
	Target   string `json:"target" jsonschema:"the folder of an archive or a baseline"`
	Journey  string `json:"journey,omitempty" jsonschema:"a journey's name, or its number from 1 as a string; the first by default"`
	Step     *int   `json:"step,omitempty" jsonschema:"how many of the journey's steps to take; by default those of the load"`
	Selector string `json:"selector,omitempty" jsonschema:"outline only what is inside this CSS selector's matches"`
	withConfig
}

type viewResult struct{ baseline.Page }

func (r *viewResult) image() []byte { return r.Screenshot }

func init() {
	register(definition[recordInput, *baseline.Recording]{
		name: "record_baseline", title: "Explore an app, and keep what it does", command: "clonegate record",
		description: "Use this before you change or rebuild an app. It explores the whole app with no test written, and writes journeys and their evidence to outDir. " +
			"It takes a minute or more. For localhost, set allowPrivateNetwork. Writes are held back unless disposable is set. It renews a baseline that is there, so never call it on a changed app to get rid of a FAIL. " +
			"gaps lists what will leave a check INCOMPLETE. Next: make the change, then check_baseline; view_page shows what was recorded.",
		hints: Hints{OpenWorld: true, Destructive: true}, takes: settings.Record, requires: []string{settings.Out.Argument},
		prepare: func(ctx context.Context, in *recordInput) error { return in.load(ctx, settings.Record) },
		needs:   func(recordInput) Needs { return Needs{Browser: true} },
		run: func(ctx context.Context, in recordInput) (*baseline.Recording, error) {
			return baseline.Record(ctx, in.URL, in.given.Out, in.given.For(settings.Record)...)
		},
		summarize: output.Recording,
	})
	register(definition[checkBaselineInput, *checkResult]{
		name: "check_baseline", title: "Hold a build to a baseline", command: "clonegate check",
		description: "Use this after a change, to learn whether the whole app still behaves as record_baseline found it. It never contacts the original. For localhost, set allowPrivateNetwork. " +
			"For a rebuild with other markup, set compare to visible. FAIL is a result: causes lists what to mend, the largest first, each with both values, its steps and, if it was traced, its source line. " +
			"INCOMPLETE is not a pass. In every field, live is the baseline and replay is the build. Only a person can accept a difference. Next: mend the first cause, and call it again.",
		hints: Hints{OpenWorld: true}, paging: withView, takes: settings.Check, requires: []string{settings.Against.Argument},
		prepare: func(ctx context.Context, in *checkBaselineInput) error { return in.load(ctx, settings.Check) },
		needs:   func(in checkBaselineInput) Needs { return Needs{Browser: true, Paths: []string{in.Baseline}} },
		run: func(ctx context.Context, in checkBaselineInput) (*checkResult, error) {
			report, err := baseline.Check(ctx, in.Baseline, in.given.For(settings.Check)...)
			return illustrated(report, in.DifferenceImage), err
		},
		summarize: func(w io.Writer, r *checkResult) error { return gatereport.Text(w, &r.Report) },
	})
	register(definition[viewInput, *viewResult]{
		name: "view_page", title: "See a stored page",
		description: "Use this to learn what to build. It replays an archive or a baseline offline, and gives a screenshot and an outline: each element and text in order, with its depth, role, " +
			"box (left, top, width, height) and main styles. steps and journeys list the other states that a check will compare; look at those too, by journey and step. " +
			"Next: build the page, then check_equivalence or check_baseline with compare set to visible.",
		hints: Hints{ReadOnly: true, Idempotent: true}, paging: withView,
		prepare: func(ctx context.Context, in *viewInput) error { return in.load(ctx, settings.Audit) },
		needs: func(in viewInput) Needs {
			needs := Needs{Browser: true, Paths: []string{in.Target}}
			needs.addSettings(&in.given, settings.Audit)
			return needs
		},
		run: func(ctx context.Context, in viewInput) (*viewResult, error) {
			page, err := baseline.View(ctx, in.Target, baseline.Place{Journey: in.Journey, Step: in.Step, Selector: in.Selector}, in.given.For(settings.Audit)...)
			if err != nil {
				return nil, err
			}
			return &viewResult{*page}, nil
		},
		summarize: func(w io.Writer, r *viewResult) error {
			_, err := fmt.Fprintf(w, "%s at step %d of %d of the journey %s, in a window of %s: %s\n",
				display.Plain(r.Address), r.Step, len(r.Steps), display.Plain(r.Journey), r.Window, display.Count(len(r.Outline), "line"))
			return err
		},
	})
}
