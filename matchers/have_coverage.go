package matchers

import (
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// HaveCoverage succeeds if one dimension of coverage, an int from 0 to 100, satisfies want, which is a matcher or
// the exact number. The dimensions are "code", "scroll", "motion_settled", "stable_fields", "interaction" and "listener_execution".
// One that had nothing to count is 0.
func HaveCoverage(dimension string, want any) types.GomegaMatcher {
	inner := numberMatcher(want)
	return reportMatcher("HaveCoverage", func(r *gate.Report) (bool, error) {
		row, err := covered(r, dimension)
		if err != nil {
			return false, err
		}
		return inner.Match(row.Percent)
	}, func(r *gate.Report, matched bool) string {
		row, _ := covered(r, dimension)
		text := fmt.Sprintf("The %s coverage is %s.\n", dimension, row.Text())
		if row.NothingFound {
			text = fmt.Sprintf("The %s coverage is 0, because nothing was found to cover.\n", dimension)
		}
		if dimension == "code" {
			text += matchList(gatereport.CodeNotRun(r), func(line string) string { return line })
		}
		return text + innerMessage(inner, row.Percent, matched) + "\n" + coverageLine(r)
	})
}

func covered(r *gate.Report, dimension string) (gatereport.CoverageRow, error) {
	var names []string
	for _, row := range gatereport.CoverageRows(r.Coverage, r.NothingFound) {
		if row.Name == dimension {
			return row, nil
		}
		names = append(names, row.Name)
	}
	return gatereport.CoverageRow{}, misuse("HaveCoverage knows no dimension %q; give one of %v", dimension, names)
}
