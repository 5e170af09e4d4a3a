package mutatereport

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports/internal/junit"
)

// JUnit writes a case for each entry. A finding is a failure, an entry that could not be
// measured is an error, and one that a filter left out is skipped.
func JUnit(w io.Writer, report *mutate.Report) error {
	suite := junit.Suite{Name: report.Module}
	for _, result := range report.Results {
		testCase := junit.Case{
			Name: result.ID, Class: result.Package, Duration: time.Duration(result.DurationMs) * time.Millisecond,
			Type: string(result.Status), Message: result.Reason, Detail: mutationDetail(result),
		}
		if result.Status.IsFinding() {
			testCase.Outcome = junit.Failure
		} else if report.Excuses(result) {
			testCase.Outcome = junit.Skipped
		} else if !result.Status.IsGood() {
			testCase.Outcome = junit.Error
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	for _, id := range report.NotRun {
		suite.Cases = append(suite.Cases, junit.Case{Name: id, Outcome: junit.Skipped, Message: "left out by a filter"})
	}
	// Skipped cases alone would show as green.
	allGood := !slices.ContainsFunc(report.Results, func(result mutate.Result) bool { return !result.Status.IsGood() && !report.Excuses(result) })
	if allGood && report.Verdict == gate.Incomplete {
		message := display.Count(len(report.NotRun), "entry") + " did not run"
		suite.Cases = append(suite.Cases, junit.Case{Name: "every entry ran", Outcome: junit.Error, Type: string(gate.Incomplete), Message: message})
	}
	return junit.Write(w, "mutate", suite)
}

// ErrorJUnit writes one error, for a run that gave no verdict.
func ErrorJUnit(w io.Writer, cause error) error {
	headline, _, _ := strings.Cut(cause.Error(), "\n")
	failed := junit.Case{Name: "the run gave a verdict", Outcome: junit.Error, Type: string(gate.NoVerdict), Message: headline, Detail: cause.Error()}
	return junit.Write(w, "mutate", junit.Suite{Name: "mutate", Cases: []junit.Case{failed}})
}
