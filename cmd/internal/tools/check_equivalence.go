package tools

import (
	"context"
	"io"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports/gatereport"
)

type checkInput struct {
	Target  string `json:"target" jsonschema:"the reference: an http(s) URL, or an archive's folder"`
	Against string `json:"against,omitempty" jsonschema:"the copy: a URL or an archive; without it, target is captured and compared with its own replay"`
	OutDir  string `json:"outDir,omitempty" jsonschema:"without against, keep the captured archive as this new folder"`
	driving
	MeasurePerturbation bool            `json:"measurePerturbation,omitempty" jsonschema:"add passes that show what the instruments themselves change"`
	Compare             gate.Comparison `json:"compare,omitempty" jsonschema:"strict by default; visible compares only what a visitor gets, for a rebuild with other markup"`
	Passes              int             `json:"passes,omitempty" jsonschema:"how often each side is driven; 3 by default, and with 1 noise cannot be told from a difference"`
	DifferenceImage     bool            `json:"differenceImage,omitempty" jsonschema:"on FAIL, also return a picture of where the sides differ"`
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
			"It drives both sides alike, several times, and compares DOM, text, style, layout, motion, pixels, console and network. For localhost, set allowPrivateNetwork. " +
			"FAIL is a result: residual lists the differences, earliest first. INCOMPLETE is not a pass: see unstable, unobserved and notes. " +
			"PASS covers only what coverage reports. In every field, live is the reference and replay is the copy. " +
			"Next: mend the first residual that follows no other, and call it again.",
		hints: Hints{OpenWorld: true}, paging: withView,
		refine: func(properties map[string]*jsonschema.Schema) {
			refineDriving(properties)
			properties["compare"].Enum = []any{string(gate.Strict), string(gate.Visible)}
			properties["passes"].Minimum = new(1.0)
		},
		needs:     func(in checkInput) Needs { return in.needs(in.OutDir, pathOf(in.Target), pathOf(in.Against)) },
		run:       checkEquivalence,
		summarize: func(w io.Writer, r *checkResult) error { return gatereport.Text(w, &r.Report) },
	})
}

// pathOf returns a target that the gate might open as an archive, and "" for one that it takes for a URL.
func pathOf(target string) string {
	if strings.HasPrefix(strings.ToLower(target), "http://") || strings.HasPrefix(strings.ToLower(target), "https://") {
		return ""
	}
	return target
}

func checkEquivalence(ctx context.Context, in checkInput) (*checkResult, error) {
	options := []gate.Option{gate.Driving(in.options())}
	if in.Against != "" {
		options = append(options, gate.Against(in.Against))
	}
	if in.OutDir != "" {
		options = append(options, gate.Out(in.OutDir))
	}
	if in.Compare != "" {
		options = append(options, gate.Compare(in.Compare))
	}
	if in.Passes != 0 {
		options = append(options, gate.Passes(in.Passes))
	}
	if in.MeasurePerturbation {
		options = append(options, gate.MeasurePerturbation())
	}
	report, err := gate.Check(ctx, in.Target, options...)
	if err != nil {
		return nil, err
	}
	result := &checkResult{Report: *report}
	if in.DifferenceImage && report.Verdict == gate.Fail {
		var checkpoint string
		result.ImageNote = "there is no image, because no failing checkpoint has screenshots"
		if result.png, checkpoint = gatereport.DiffPNG(report); result.png != nil {
			result.ImageNote = "at " + checkpoint + ": the reference on the left, and the copy on the right with the pixels that differ marked"
		}
	}
	return result, nil
}
