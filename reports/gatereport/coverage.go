package gatereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
)

const maxExamples = 3

// CoverageRow is one dimension of coverage, under its name in JSON.
type CoverageRow struct {
	Name    string
	Percent int
	// NothingFound is true if there was nothing to count.
	NothingFound bool
}

// Text is the figure as reports show it.
func (row CoverageRow) Text() string {
	if row.NothingFound {
		return "nothing found"
	}
	return fmt.Sprintf("%d%%", row.Percent)
}

// CoverageRows lists the dimensions in the order that reports show them, code first.
func CoverageRows(c gate.Coverage, nothingFound []string) (rows []CoverageRow) {
	for _, figure := range c.Figures() {
		rows = append(rows, CoverageRow{figure.Name, figure.Percent, slices.Contains(nothingFound, figure.Name)})
	}
	return rows
}

// CoverageLine gives every dimension of coverage on one line.
func CoverageLine(c gate.Coverage, nothingFound []string) string {
	var parts []string
	for _, row := range CoverageRows(c, nothingFound) {
		parts = append(parts, row.Name+" "+row.Text())
	}
	return strings.Join(parts, ", ")
}

// CodeNotRun has a line for each of the largest few parts of the app's script that did not run.
func CodeNotRun(r *gate.Report) (lines []string) {
	for _, code := range r.CodeNotRun[:min(len(r.CodeNotRun), maxExamples)] {
		lines = append(lines, display.Plain(fmt.Sprintf("not run: %s  %s", linesOf(code), display.Clip(strings.TrimSpace(code.Excerpt), 60))))
	}
	return lines
}

func linesOf(code gate.Code) string {
	place := fmt.Sprintf("%s:%d", display.Clip(code.File, maxAddressShown), code.Line)
	if code.EndLine > code.Line {
		return fmt.Sprintf("%s-%d", place, code.EndLine)
	}
	return place
}

func writeCoverage(out *strings.Builder, r *gate.Report) {
	out.WriteString("\nCoverage\n")
	details := map[string][]string{"code": CodeNotRun(r), "listener_execution": handlersNotRun(r)}
	for _, row := range CoverageRows(r.Coverage, r.NothingFound) {
		fmt.Fprintf(out, "  %-19s %4s\n", row.Name, row.Text())
		for _, line := range details[row.Name] {
			fmt.Fprintf(out, "    %s\n", line)
		}
	}
	traffic := func(side gate.Side, t gate.Traffic) string {
		return fmt.Sprintf("%s %s to %s", display.Plain(side.Name), display.Count(t.Requests, "request"), display.Count(t.Origins, "origin"))
	}
	fmt.Fprintf(out, "  %-19s %s; %s\n", "network", traffic(r.Sides.Live, r.Network.Live), traffic(r.Sides.Replay, r.Network.Replay))
	if reads := notCovered(r); len(reads) > 0 {
		fmt.Fprintf(out, "    not answered under a seal: %s\n", display.Plain(firstFew(reads, maxExamples)))
	}
	if names := skipped(r); len(names) > 0 {
		fmt.Fprintf(out, "  %-19s %d of %s: %s\n", "skipped, unchanged", len(names), display.Count(len(r.Journeys), "journey"), display.Plain(firstFew(names, maxExamples)))
	}
}

// handlersNotRun has a line for each reason.
func handlersNotRun(r *gate.Report) (lines []string) {
	var reasons []string
	examples := map[string][]string{}
	for _, handler := range r.NotRun {
		if examples[handler.Reason] == nil {
			reasons = append(reasons, handler.Reason)
		}
		if example := handler.Type + " on " + display.Clip(handler.Target, 40); !slices.Contains(examples[handler.Reason], example) {
			examples[handler.Reason] = append(examples[handler.Reason], example)
		}
	}
	for _, reason := range reasons {
		lines = append(lines, display.Plain(fmt.Sprintf("not run: %s (%s)", firstFew(examples[reason], maxExamples), reason)))
	}
	return lines
}

func notCovered(r *gate.Report) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Network.Live.NotCovered, r.Network.Replay.NotCovered))))
}

func skipped(r *gate.Report) (names []string) {
	for _, journey := range r.Journeys {
		if journey.Skipped {
			names = append(names, journey.Name)
		}
	}
	return names
}
