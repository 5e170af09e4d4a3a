package matchers

import (
	"github.com/google/go-cmp/cmp"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// BeEquivalent succeeds for a PASS and fails for a FAIL. For an INCOMPLETE report it returns an
// error, because the sides were shown neither to agree nor to differ.
func BeEquivalent() types.GomegaMatcher {
	return reportMatcher("BeEquivalent", func(r *gate.Report) (bool, error) {
		if r.Verdict == gate.Incomplete {
			return false, unjudged{whyNotPass(r)}
		}
		return r.Verdict == gate.Pass, nil
	}, func(r *gate.Report, matched bool) string {
		if matched {
			return "Expected the sides to differ, but there was " + gatereport.Summary(r) + ".\n" + listOpen(r) +
				"\nNext: if the difference needs an action that the drive did not take, add it with gate.Steps."
		}
		return whyNotPass(r)
	})
}

// whyNotPass explains a FAIL or an INCOMPLETE.
func whyNotPass(r *gate.Report) string {
	if len(r.Residual)+len(r.Causes) > 0 {
		return listEvidence(r) + "\nNext: mend the " + r.Sides.Replay.Name + ", or accept an intended difference with " + howToAccept(r) + "."
	}
	next := "remove the cause that is named above, and check again."
	switch {
	case len(r.Unobserved) > 0:
	case len(r.Unstable) > 0:
		next = "make the page repeatable, or accept the variation with gate.Allowing; Report.SuggestedAllows has the entries."
	default:
		next = "check that the page shows something, and that allow entries do not cover all of it."
	}
	return leftOpen(r, gatereport.Summary(r)+".\n"+listOpen(r)+"\nNext: "+next)
}

func howToAccept(r *gate.Report) string {
	if r.Sides.Live.Name == "baseline" {
		return "`clonegate accept --cause ID`"
	}
	return "gate.Allowing"
}

func divergence(r *gate.Report, fields []gate.Field) string {
	return describeDivergence(r, fields, func(live, replay string) string { return cmp.Diff(live, replay) })
}
