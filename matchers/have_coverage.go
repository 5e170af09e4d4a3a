package matchers

import (
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// HaveCoverage succeeds if one dimension of coverage, an int from 0 to 100, satisfies want, which is a matcher or
// the exact number. The dimensions are "scroll", "motion_settled", "stable_fields", "interaction" and "listener_execution".
func HaveCoverage(dimension string, want any) types.GomegaMatcher {
	inner := numberMatcher(want)
	return reportMatcher("HaveCoverage", func(r *gate.Report) (bool, error) {
		percent, err := covered(r, dimension)
		if err != nil {
			return false, err
		}
		return inner.Match(percent)
	}, func(r *gate.Report, matched bool) string {
		percent, _ := covered(r, dimension)
		return fmt.Sprintf("The %s coverage is %d%%.\n%s\nCoverage: %s", dimension, percent, innerMessage(inner, percent, matched), gatereport.CoverageLine(r.Coverage))
	})
}

func covered(r *gate.Report, dimension string) (int, error) {
	var names []string
	for _, row := range gatereport.CoverageRows(r.Coverage) {
		if row.Name == dimension {
			return row.Percent, nil
		}
		names = append(names, row.Name)
	}
	return 0, misuse("HaveCoverage knows no dimension %q; give one of %v", dimension, names)
}
