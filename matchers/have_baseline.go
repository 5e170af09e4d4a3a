package matchers

import (
	"fmt"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
)

// HaveBaseline succeeds if each side was driven often enough. With no argument that is at least twice, which tells
// noise from a difference. One argument, a number or a matcher, is for both sides; two are for the reference and the copy.
func HaveBaseline(passes ...any) types.GomegaMatcher {
	if len(passes) == 0 {
		passes = []any{gomega.BeNumerically(">=", 2)}
	}
	live, replay := numberMatcher(passes[0]), numberMatcher(passes[len(passes)-1])
	return reportMatcher("HaveBaseline", func(r *gate.Report) (bool, error) {
		if len(passes) > 2 {
			return false, misuse("HaveBaseline was given %d arguments; give one for both sides, or one for each", len(passes))
		}
		if matched, err := live.Match(r.BaselinePasses.Live); !matched || err != nil {
			return false, err
		}
		return replay.Match(r.BaselinePasses.Replay)
	}, func(r *gate.Report, matched bool) string {
		inner, value := live, r.BaselinePasses.Live
		if liveMatched, _ := live.Match(value); liveMatched && !matched {
			inner, value = replay, r.BaselinePasses.Replay
		}
		return fmt.Sprintf("The baseline is %d %s and %d %s passes.\n%s\nNext: set the number with gate.Passes.",
			r.BaselinePasses.Live, r.Sides.Live.Name, r.BaselinePasses.Replay, r.Sides.Replay.Name, innerMessage(inner, value, matched))
	})
}

func numberMatcher(want any) types.GomegaMatcher {
	if matcher, ok := want.(types.GomegaMatcher); ok {
		return matcher
	}
	return gomega.BeNumerically("==", want)
}
