package pass

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
)

// SealForBoth finds the first step that one of the copy's passes declined and the reference did not, and returns the journey with that step sealed.
// Every pass must then take that journey, for the sides to be comparable. It is nil if there is no such step.
func SealForBoth(steps []archive.Action, reference *Result, copies []*Result) []archive.Action {
	declined := func(result *Result, step int) (rule string, is bool) {
		if step >= len(result.Checkpoints) {
			return "", false
		}
		return strings.CutPrefix(result.Checkpoints[step].Outcome, drive.Declined)
	}
	for i, step := range steps {
		if step.Sealed != "" {
			break
		}
		if _, alike := declined(reference, i+1); alike {
			continue
		}
		for _, other := range copies {
			if rule, is := declined(other, i+1); is {
				steps = slices.Clone(steps)
				step.Sealed = rule
				steps[i] = step
				return steps
			}
		}
	}
	return nil
}
