package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// Recording says what record has written, how much it covers, and where it has gaps.
func Recording(w io.Writer, r *baseline.Recording) error {
	var out strings.Builder
	done := map[bool]string{true: "Recorded", false: "Nothing has changed in"}[r.Changed]
	fmt.Fprintf(&out, "%s %s: %s of %s in all, over %s\n", done, display.Plain(r.Baseline), display.Count(r.Journeys, "journey"), display.Count(r.Steps, "step"), display.Count(r.Pages, "page"))
	if r.BudgetSpent {
		out.WriteString(wording.Of(w).Sprintf("The search was still finding something new after %d steps; raise %v for more.\n", r.Searched, settings.SearchBudget))
	}
	out.WriteString(gatereport.Recorded(r.Report, wording.Of(w)))
	out.WriteString(display.Notes(r.Notes))
	_, err := io.WriteString(w, out.String())
	return err
}

// Acceptance says which causes were accepted, and which keep failing.
func Acceptance(w io.Writer, a *baseline.Acceptance) error {
	var out strings.Builder
	list := func(heading string, causes []gate.Cause) {
		if len(causes) > 0 {
			out.WriteString(heading + "\n")
		}
		for _, cause := range causes {
			fmt.Fprintf(&out, "  %s  %s\n", cause.ID, display.Plain(cause.Summary))
		}
	}
	list("Accepted", a.Accepted)
	list("Still failing", a.Remaining)
	if len(a.Accepted) == 0 {
		out.WriteString("The build did not differ.\n")
	}
	if _, err := io.WriteString(w, out.String()); err != nil || a.Recording == nil {
		return err
	}
	return Recording(w, a.Recording)
}
