package gatereport

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Recorded gives the gaps and the coverage of a baseline's control passes.
func Recorded(r *gate.Report, terms wording.Terms) string {
	var out strings.Builder
	writeFields(&out, r, "Gaps, which leave a check INCOMPLETE", slices.Concat(r.Unobserved, r.Unstable, r.Residual))
	writeCoverage(&out, r)
	if len(r.SuggestedAllows) > 0 {
		out.WriteString(terms.Sprintf("\nIf this variation is expected, add this to clonegate.yaml with your reasons:\n\n%s", allowYAML(r.SuggestedAllows)))
	}
	return out.String()
}
