package judge

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// outcome is the verdict on one field.
type outcome int

const (
	equal outcome = iota
	unobserved
	allowed
	unstable
	residual
	outcomes
)

// agreement says whether two readings count as the same.
type agreement func(a, b string) bool

func identical(a, b string) bool { return a == b }

func allAgree(values []string, agree agreement) bool {
	for i, a := range values {
		for _, b := range values[:i] {
			if a != b && !agree(a, b) {
				return false
			}
		}
	}
	return true
}

// judgeField gives the verdict on a field that every pass has read, and the unstable side if there is one.
// The sides are never pooled: noise on one side must not excuse a difference from the other.
func judgeField(live, replay []string, agree agreement, isAllowed bool) (outcome, string) {
	liveSteady, replaySteady := allAgree(live, agree), allAgree(replay, agree)
	switch {
	case liveSteady && replaySteady && allAgree(slices.Concat(live, replay), agree):
		return equal, ""
	case isAllowed:
		return allowed, ""
	case !liveSteady && !replaySteady:
		return unstable, "both"
	case !liveSteady:
		return unstable, "live"
	case !replaySteady:
		return unstable, "replay"
	}
	return residual, ""
}

// decide gives the verdict on a run from the number of readings with each outcome.
func decide(counts [outcomes]int) Verdict {
	switch {
	case counts[residual] > 0:
		return Fail
	case counts[unobserved] > 0, counts[unstable] > 0, counts[equal] == 0:
		return Incomplete
	}
	return Pass
}

// within makes readings agree if they are lists of numbers that are each at most slack apart.
func within(slack float64) agreement {
	return func(a, b string) bool {
		as, bs := numbers(a), numbers(b)
		return as != nil && slices.EqualFunc(as, bs, func(x, y float64) bool { return math.Abs(x-y) <= slack+1e-9 })
	}
}

// numbers returns nil unless every word of text is a number.
func numbers(text string) (all []float64) {
	for word := range strings.FieldsSeq(text) {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil
		}
		all = append(all, number)
	}
	return all
}

// noticeableMs is the least shift in the time of a single change that counts. A smaller one
// comes from a frame more or less, as when code moves from a timer to a promise.
const noticeableMs = 150

// atAboutTheSameTime compares times after a checkpoint. No time at all means at once.
func atAboutTheSameTime(a, b string) bool {
	ms := func(text string) string { return "0" + strings.TrimSuffix(text, " ms") }
	return within(noticeableMs)(ms(a), ms(b))
}

// percent rounds down, so that 100 means all.
func percent(part, whole int) int {
	return min(100, 100*part/max(whole, 1))
}
