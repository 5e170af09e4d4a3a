package suite

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

// EntryName is the name of the report entry that holds a Check.
const EntryName = "clonegate"

// FromGinkgo reads the report of a suite, or of one shard of it.
func FromGinkgo(report types.Report, part shard.Shard) Package {
	p := Package{Problems: slices.Clone(report.SpecialSuiteFailureReasons)}
	for _, node := range report.SpecReports {
		switch isSpec := node.LeafNodeType == types.NodeTypeIt; {
		case node.Failed(), isSpec && InShard(part, node):
			p.Specs = append(p.Specs, fromSpec(node))
		case isSpec && node.Failure.Message != "":
			// Without a message a filter left it out, and no shard has to run it.
			p.Elsewhere = append(p.Elsewhere, node.FullText())
		}
	}
	ranSpec := slices.ContainsFunc(report.SpecReports, func(node types.SpecReport) bool {
		return node.LeafNodeType == types.NodeTypeIt && (node.Failed() || node.State == types.SpecStatePassed)
	})
	failed := slices.ContainsFunc(p.Specs, Spec.failed)
	for i, spec := range p.Specs {
		// A set-up that failed says nothing about the copy.
		if !ranSpec && spec.failed() {
			p.Specs[i].Verdict = gate.NoVerdict
		}
	}
	switch {
	case len(p.Problems) > 0:
	case report.SuiteConfig.DryRun:
		p.Problems = []string{DryRun}
	case report.SuiteHasProgrammaticFocus:
		p.Problems = []string{Focused}
	case !ranSpec && failed:
		p.Problems = []string{"its set-up failed, so it ran no spec"}
	case !ranSpec && len(p.Elsewhere) == 0:
		p.Problems = []string{RanNoSpec}
	case !report.SuiteSucceeded && !failed:
		p.Problems = []string{"Ginkgo failed the suite, though no spec failed; see its output"}
	}
	p.Settle()
	return p
}

func fromSpec(node types.SpecReport) Spec {
	spec := Spec{
		Name: node.FullText(), DurationMs: node.RunTime.Milliseconds(), Location: node.LeafNodeLocation.String(),
		Message: strings.TrimSpace(node.Failure.Message + "\n" + node.Failure.ForwardedPanic),
	}
	if node.LeafNodeType != types.NodeTypeIt {
		spec.Name = strings.TrimSpace(fmt.Sprintf("[%s] %s", node.LeafNodeType, spec.Name))
	}
	switch {
	case node.State == types.SpecStatePassed:
		spec.Verdict = gate.Pass
	case node.Failed():
		spec.Verdict, spec.Location = ofState(node.State, node.Failure), node.Failure.Location.String()
		for _, more := range node.AdditionalFailures {
			// What fails after a panic or a check without a verdict may only follow from that.
			if spec.Verdict != gate.NoVerdict {
				spec.Verdict = gate.Worst(spec.Verdict, ofState(more.State, more.Failure))
			}
		}
	default:
		spec.Skipped = true
	}
	for _, entry := range node.ReportEntries {
		// An entry from another process has only its JSON, and one from this process only its value.
		text := []byte(entry.Value.AsJSON)
		if len(text) == 0 {
			text, _ = json.Marshal(entry.GetRawValue())
		}
		if check := (Check{}); entry.Name == EntryName && json.Unmarshal(text, &check) == nil {
			spec.Checks = append(spec.Checks, check.WithKeptPaths())
		}
	}
	return spec
}

// ofState gives no verdict for a panic, a timeout, an interrupt or an abort.
func ofState(state types.SpecState, failure types.Failure) gate.Verdict {
	if state != types.SpecStateFailed {
		return gate.NoVerdict
	}
	return OfFailure(failure.Message)
}

// WithKeptPaths returns the check without the paths that were removed because its spec passed.
func (c Check) WithKeptPaths() Check {
	for _, path := range []*string{&c.Archive, &c.Artefacts} {
		if _, err := os.Stat(*path); err != nil {
			*path = ""
		}
	}
	return c
}
