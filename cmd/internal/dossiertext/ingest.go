package dossiertext

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Ingest writes what reading a repo found, and what to do next.
func Ingest(w io.Writer, result *dossier.IngestResult) error {
	var out strings.Builder
	if hint := result.MonorepoHint; hint != nil {
		fmt.Fprintln(&out, hint.Message)
		for _, candidate := range hint.Candidates {
			fmt.Fprintf(&out, "  %s\n", display.Plain(candidate))
		}
		_, err := io.WriteString(w, out.String())
		return err
	}
	frameworks := ""
	if len(result.Frameworks) > 0 {
		frameworks = " (" + strings.Join(result.Frameworks, ", ") + ")"
	}
	fmt.Fprintf(&out, "%s%s, %s, %s, %s\n", display.Count(result.Routes, "route"), frameworks,
		display.Count(result.ExistingTests, "test file"), display.Count(result.Signals, "signal"), display.Count(result.OpenCases, "open case"))
	for _, config := range result.BuildConfig {
		fmt.Fprintf(&out, "  %s: %s\n", config.Tool, display.Plain(config.File))
	}
	writeSourceProblems(&out, "Routes may be missing at "+display.Count(result.UnresolvedCount, "place"), result.Unresolved, result.UnresolvedCount)
	writeSourceProblems(&out, display.Count(result.UnparsedCount, "file")+" could not be read in full", result.Unparsed, result.UnparsedCount)
	if changed := result.ChangedDecisions; len(changed) > 0 {
		fmt.Fprintf(&out, "\nThe evidence of %s has changed: %s\n", display.Count(len(changed), "answered case"), display.Plain(strings.Join(changed, ", ")))
	}
	if result.Warning != "" {
		fmt.Fprintf(&out, "\n%s\n", display.Plain(result.Warning))
	}
	fmt.Fprintf(&out, "\nSaved to %s\n", display.Plain(result.SavedTo))
	if result.OpenCases > 0 {
		fmt.Fprintln(&out, wording.Of(w).Sprintf("Next: answer the open cases, which %v lists.", wording.Command("clonegate dossier cases")))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeSourceProblems(out *strings.Builder, heading string, listed []dossier.Problem, total int) {
	if total == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s:\n", heading)
	for _, problem := range listed {
		fmt.Fprintf(out, "  %s: %s\n", sourcePlace(problem.File, problem.Line), display.Plain(problem.Reason))
		if problem.Code != "" {
			fmt.Fprintf(out, "    | %s\n", display.Plain(display.Clip(problem.Code, 100)))
		}
	}
	if total > len(listed) {
		fmt.Fprintf(out, "  and %d more, in the saved evidence\n", total-len(listed))
	}
}

func sourcePlace(file string, line int) string {
	if line == 0 {
		return display.Plain(file)
	}
	return fmt.Sprintf("%s:%d", display.Plain(file), line)
}

// Routes writes an app's routes as a table.
func Routes(w io.Writer, routes []dossier.Route) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, route := range routes {
		handler := ""
		if route.Handler != nil {
			handler = route.Handler.Name
		}
		if route.Condition != "" {
			handler += ", if " + display.Clip(route.Condition, 60)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", display.Plain(route.Method), display.Plain(route.Path), display.Plain(route.Kind), sourcePlace(route.File, route.StartLine), display.Plain(handler))
	}
	fmt.Fprintln(table, display.Count(len(routes), "route"))
	return table.Flush()
}
