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
	if h := r.Hardening; h != nil {
		fmt.Fprintf(&out, "Hardening added %s: of %s, %d were noticed and now %d are.\n", display.Count(h.Added, "journey"), display.Count(h.Mutants, "mutant"), h.Before, h.After)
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

// Audit gives the share of faults that a baseline notices, and the line of each that it does not.
func Audit(w io.Writer, r *baseline.AuditReport) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s notices %d of %s (%d%%), drawn from %d\n", r.Verdict, display.Plain(r.Baseline), r.Noticed, display.Count(r.Mutants, "mutant"), r.Percent(), r.Possible)
	list := func(heading string, mutants []baseline.Mutant, isListed func(baseline.Mutant) bool) {
		for _, m := range mutants {
			if isListed(m) {
				fmt.Fprintf(&out, "%s  %s\n    | %s\n", heading, display.Plain(m.String()), display.Plain(m.Excerpt))
				heading = ""
			}
		}
	}
	terms := wording.Of(w)
	list(terms.Sprintf("\nReached and not noticed. Some change nothing that can be seen; for the others, record with %v.\n", settings.Harden), r.Survivors, func(m baseline.Mutant) bool { return m.Reached })
	list(terms.Sprintf("\nNot reached. If a visitor can get there, raise %v, or write the way down in %v.\n", settings.SearchBudget, settings.WrittenJourneys), r.Survivors, func(m baseline.Mutant) bool { return !m.Reached })
	list("\nNot measured: with these a check would be INCOMPLETE.\n", r.Unmeasured, func(baseline.Mutant) bool { return true })
	_, err := io.WriteString(w, out.String())
	return err
}
