package suitereport

import (
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// These keep a summary far below the mebibyte at which GitHub drops it.
const (
	maxSummaryFields = 4
	maxSummaryLine   = 400
	maxSummaryChecks = 200
	maxSummaryLines  = 20
)

// Markdown writes a summary for GITHUB_STEP_SUMMARY: the verdict, what needs attention, and each check's coverage.
// Untrusted text stands only inside blocks of HTML with no blank line, where Markdown is not read.
func Markdown(w io.Writer, r *suite.Result) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## clonegate: %s\n\n%s.\n", suiteVerdict(r.Verdict), suiteCounts(r))
	findings := suiteFindings(r)
	for _, f := range findings[:min(len(findings), maxSuiteFindings)] {
		lines := strings.Split(f.Message, "\n")
		if len(lines) > maxSummaryLines {
			lines = append(lines[:maxSummaryLines], "…")
		}
		for _, check := range f.Checks[:min(len(f.Checks), maxSummaryFields)] {
			if check.Artefacts != "" {
				lines = append(lines, "Artefacts: "+check.Artefacts)
			}
		}
		for i, line := range lines {
			lines[i] = summaryText(line, maxSummaryLine)
		}
		fmt.Fprintf(&out, "\n<details open><summary><b>%s</b> <code>%s</code></summary><pre>%s</pre></details>\n",
			suiteVerdict(f.Verdict), summaryText(f.title(), 200), strings.Join(lines, "&#10;"))
	}
	if more := len(findings) - maxSuiteFindings; more > 0 {
		fmt.Fprintf(&out, "\nAnd %d more, which the JUnit and JSON reports list.\n", more)
	}
	writeSummaryChecks(&out, r)
	_, err := io.WriteString(w, out.String()+"\n")
	return err
}

func summaryText(text string, limit int) string {
	return html.EscapeString(display.Clip(display.Plain(text), limit))
}

func writeSummaryChecks(out *strings.Builder, r *suite.Result) {
	var header string
	var rows []string
	for _, p := range r.Packages {
		for _, spec := range p.Specs {
			for _, check := range spec.Checks {
				header = "<tr><th>Spec</th><th>Check</th>"
				row := fmt.Sprintf("<tr><td><code>%s</code></td><td>%s</td>", summaryText(spec.Name, 120), suiteVerdict(check.Verdict))
				for _, dimension := range gatereport.CoverageRows(check.Coverage, check.NothingFound) {
					header += "<th>" + dimension.Name + "</th>"
					if check.Verdict == gate.NoVerdict {
						row += "<td></td>"
					} else {
						row += "<td>" + dimension.Text() + "</td>"
					}
				}
				rows = append(rows, row+"</tr>\n")
			}
		}
	}
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\n<table>\n%s</tr>\n%s</table>\n", header, strings.Join(rows[:min(len(rows), maxSummaryChecks)], ""))
	if more := len(rows) - maxSummaryChecks; more > 0 {
		fmt.Fprintf(out, "\nAnd %s more.\n", display.Count(more, "check"))
	}
}
