// Package suite turns what a run of Go tests did into one of the four verdicts.
package suite

import (
	"regexp"

	"github.com/clonegate/clonegate/gate"
)

// NoVerdict stands beside gate's three verdicts for a run that proves nothing either way.
const NoVerdict gate.Verdict = "NO_VERDICT"

// Go and Ginkgo keep only the text of a failure, so its cause travels as the start of a line.
const (
	IncompleteMark = "clonegate: INCOMPLETE:"
	NoVerdictMark  = "clonegate: no verdict:"
)

// Gomega indents a nested message, and package testing puts the file and line before it.
var markedLine = regexp.MustCompile(`(?m)^[ \t]*(?:\S+\.go:\d+: )?(` + IncompleteMark + `|` + NoVerdictMark + `)`)

// OfFailure gives the verdict that a failed assertion stands for.
func OfFailure(message string) gate.Verdict {
	switch found := markedLine.FindStringSubmatch(message); {
	case found == nil:
		return gate.Fail
	case found[1] == IncompleteMark:
		return gate.Incomplete
	}
	return NoVerdict
}

// Worst combines verdicts: none at all outweighs FAIL, which outweighs INCOMPLETE.
func Worst(verdicts ...gate.Verdict) gate.Verdict {
	worst := gate.Pass
	for _, verdict := range verdicts {
		switch {
		case verdict.ExitCode() == NoVerdict.ExitCode():
			return NoVerdict
		case verdict == gate.Fail, worst == gate.Pass:
			worst = verdict
		}
	}
	return worst
}
