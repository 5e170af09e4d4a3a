// Package suite turns what a run of Go tests did into one of the four verdicts.
package suite

import (
	"regexp"
	"slices"

	"github.com/clonegate/clonegate/gate"
)

// Go and Ginkgo keep only the text of a failure, so its cause travels as the start of a line.
const (
	IncompleteMark = "clonegate: INCOMPLETE:"
	NoVerdictMark  = "clonegate: no verdict:"
)

// Gomega indents a nested message, and package testing puts the file and line before it.
var markedLine = regexp.MustCompile(`(?m)^[ \t]*(?:\S+\.go:\d+: )?(` + IncompleteMark + `|` + NoVerdictMark + `)`)

// OfFailure gives the verdict that a failed assertion stands for.
func OfFailure(message string) gate.Verdict { return OfOutput(message, 1) }

// OfOutput gives the verdict on plain Go tests of which failures have failed, from all that they printed.
// Gomega ends a test at its first failure, so there must be a mark for each.
func OfOutput(output string, failures int) gate.Verdict {
	marks := markedLine.FindAllStringSubmatch(output, -1)
	switch {
	case failures == 0:
		return gate.Pass
	case len(marks) < failures:
		return gate.Fail
	case slices.ContainsFunc(marks, func(found []string) bool { return found[1] == NoVerdictMark }):
		return gate.NoVerdict
	}
	return gate.Incomplete
}
