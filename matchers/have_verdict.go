package matchers

import (
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// HaveVerdict succeeds if the report has exactly this verdict. It is the way to expect gate.Incomplete.
func HaveVerdict(want gate.Verdict) types.GomegaMatcher {
	return reportMatcher("HaveVerdict", func(r *gate.Report) (bool, error) {
		if gate.Worst(want) == gate.NoVerdict {
			return false, misuse("HaveVerdict was given %q; give gate.Pass, gate.Fail or gate.Incomplete", want)
		}
		return r.Verdict == want, nil
	}, func(r *gate.Report, matched bool) string {
		expected := fmt.Sprintf("Expected the verdict %s, but it is %s", want, r.Verdict)
		if matched {
			expected = fmt.Sprintf("Expected any verdict but %s", want)
		}
		if r.Verdict == gate.Pass {
			return expected + ": " + gatereport.Summary(r) + ".\n" + listOpen(r)
		}
		return whyNotPass(r) + "\n" + expected + "."
	})
}
