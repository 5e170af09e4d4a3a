package matchers

import (
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
)

// BeUnperturbed succeeds if perturbation was measured and none was found. If it was not measured, it returns an error.
func BeUnperturbed() types.GomegaMatcher {
	return reportMatcher("BeUnperturbed", func(r *gate.Report) (bool, error) {
		if r.Perturbed == nil {
			return false, noVerdict("BeUnperturbed cannot judge, because perturbation was not measured; check with gate.MeasurePerturbation().")
		}
		return len(r.Perturbed) == 0, nil
	}, func(r *gate.Report, matched bool) string {
		if matched {
			return "Expected clonegate to perturb the page, but the control passes found no sign of it."
		}
		return listFields(r, "perturbed field", r.Perturbed) +
			"The page behaves otherwise when clonegate watches it, and both sides may be wrong alike.\nNext: check it with gate.RealClock()."
	})
}
