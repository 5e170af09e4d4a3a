package render

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/mutate"
)

// MutationsJUnit writes a case for each entry. A finding is a failure, an entry that could not be
// measured is an error, and one that a filter left out is skipped.
func MutationsJUnit(w io.Writer, report *mutate.Report) error {
	suite := junitSuite{Name: report.Module}
	for _, result := range report.Results {
		testCase := junitCase{
			Name: result.ID, Class: result.Package, Duration: time.Duration(result.DurationMs) * time.Millisecond,
			Type: string(result.Status), Message: result.Reason, Detail: mutationDetail(result),
		}
		if result.Status.IsFinding() {
			testCase.Outcome = junitFailure
		} else if !result.Status.IsGood() {
			testCase.Outcome = junitError
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	for _, id := range report.NotRun {
		suite.Cases = append(suite.Cases, junitCase{Name: id, Outcome: junitSkipped, Message: "left out by a filter"})
	}
	// Skipped cases alone would show as green.
	allGood := !slices.ContainsFunc(report.Results, func(result mutate.Result) bool { return !result.Status.IsGood() })
	if allGood && report.Verdict == gate.Incomplete {
		message := Count(len(report.NotRun), "entry") + " did not run"
		suite.Cases = append(suite.Cases, junitCase{Name: "every entry ran", Outcome: junitError, Type: string(gate.Incomplete), Message: message})
	}
	return writeJUnit(w, "mutate", suite)
}

// MutationErrorJUnit writes one error, for a run that gave no verdict.
func MutationErrorJUnit(w io.Writer, cause error) error {
	headline, _, _ := strings.Cut(cause.Error(), "\n")
	failed := junitCase{Name: "the run gave a verdict", Outcome: junitError, Type: string(gate.NoVerdict), Message: headline, Detail: cause.Error()}
	return writeJUnit(w, "mutate", junitSuite{Name: "mutate", Cases: []junitCase{failed}})
}
