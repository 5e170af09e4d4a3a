package tools

import (
	"context"
	"io"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/reports/gatereport"
)

type checkInput struct {
	Target string `json:"target" jsonschema:"the reference: an http(s) URL, or an archive's folder"`
	Config string `json:"config,omitempty" jsonschema:"a clonegate.yaml with allow entries, steps and other settings; an argument wins over it"`
	withSettings
	DifferenceImage bool `json:"differenceImage,omitempty" jsonschema:"on FAIL, also return a picture of where the sides differ"`
}

type checkResult struct {
	gate.Report
	ImageNote string `json:"imageNote,omitempty" jsonschema:"what the difference image shows, or why there is none"`

	png []byte
}

func (r *checkResult) image() []byte { return r.png }

func init() {
	register(definition[checkInput, *checkResult]{
		name: "check_equivalence", title: "Does the copy behave like the original?",
		description: "Use this to learn whether a copy of a page, be it an archive, a refactor or a rebuild, behaves like the original. " +
			"It drives both sides alike, several times, and compares DOM, text, style, layout, motion, pixels, console and network. Without against, target is captured and compared with its own replay. For localhost, set allowPrivateNetwork. " +
			"FAIL is a result: causes lists what to mend, the largest first, each with both values, its steps and, if it was traced, its source line. INCOMPLETE is not a pass: see unstable, unobserved and notes. " +
			"PASS covers only what coverage reports. In every field, live is the reference and replay is the copy. " +
			"Next: mend the first cause, and call it again.",
		hints: Hints{OpenWorld: true}, paging: withView, command: "clonegate gate", takes: settings.Gate,
		prepare: func(ctx context.Context, in *checkInput) error {
			file, err := loadConfig(ctx, in.Config)
			if err != nil {
				return err
			}
			page, err := file.One(in.Target, in.given.For(settings.Gate)...)
			in.given = page.Values
			return err
		},
		needs:     func(in checkInput) Needs { return Needs{Browser: true, Paths: settings.TargetPaths(in.Target)} },
		run:       checkEquivalence,
		summarize: func(w io.Writer, r *checkResult) error { return gatereport.Text(w, &r.Report) },
	})
}

func checkEquivalence(ctx context.Context, in checkInput) (*checkResult, error) {
	report, err := gate.Check(ctx, in.Target, in.given.For(settings.Gate)...)
	return illustrated(report, in.DifferenceImage), err
}

// illustrated is nil if report is.
func illustrated(report *gate.Report, wantsImage bool) *checkResult {
	if report == nil {
		return nil
	}
	result := &checkResult{Report: *report}
	if wantsImage && report.Verdict == gate.Fail {
		var checkpoint string
		result.ImageNote = "there is no image, because no failing checkpoint has screenshots"
		if result.png, checkpoint = gatereport.DiffPNG(report); result.png != nil {
			result.ImageNote = "at " + checkpoint + ": the reference on the left, and the copy on the right with the pixels that differ marked"
		}
	}
	return result
}
