package matchers

import (
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/baseline"
)

// NoticeFaults succeeds if the share of an audit's mutants that were noticed, an int from 0 to 100, satisfies want, which is a matcher or the exact number.
func NoticeFaults(want any) types.GomegaMatcher {
	inner := numberMatcher(want)
	return &matcher[baseline.AuditReport]{
		name: "NoticeFaults", read: read[baseline.AuditReport],
		match: func(r *baseline.AuditReport) (bool, error) {
			if r.Mutants == 0 {
				return false, noVerdict("NoticeFaults cannot judge an audit that tried no mutant")
			}
			return inner.Match(r.Percent())
		},
		explain: func(r *baseline.AuditReport, matched bool) string {
			survivors := matchList(r.Survivors, baseline.Mutant.String)
			return fmt.Sprintf("The baseline noticed %d of %d mutants.\n%s%s", r.Noticed, r.Mutants, survivors, innerMessage(inner, r.Percent(), matched))
		},
	}
}
