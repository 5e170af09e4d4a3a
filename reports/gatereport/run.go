package gatereport

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/reports/internal/junit"
)

// RunText writes the verdict on a config's pages: a line for each, and then the report of each that needs attention.
func RunText(w io.Writer, run *config.Report) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s\n", run.Verdict, runSummary(run))
	for _, page := range pagesRun(run) {
		fmt.Fprintf(&out, "  %-10s  %s: %s\n", page.Verdict, display.Plain(page.Name), display.Plain(pageSummary(page)))
	}
	for _, page := range pagesRun(run) {
		if r := page.Report; r != nil && (r.Verdict != gate.Pass || len(r.Perturbed) > 0) {
			fmt.Fprintf(&out, "\n== %s\n", display.Plain(page.Name))
			_ = Text(wording.Writer{Writer: &out, Terms: wording.Of(w)}, r)
		}
	}
	out.WriteString(display.Notes(runNotes(run)))
	_, err := io.WriteString(w, out.String())
	return err
}

// RunHTML is HTML for a config's pages.
func RunHTML(w io.Writer, run *config.Report) error {
	d := gateDocument{Verdict: run.Verdict, Summary: runSummary(run), Notes: runNotes(run)}
	for _, result := range pagesRun(run) {
		page := &gatePage{Verdict: result.Verdict, Summary: result.Error}
		if result.Report != nil {
			page = pageOf(result.Report)
		}
		page.Name = result.Name
		d.Pages = append(d.Pages, page)
	}
	return writeGateDocument(w, d)
}

// RunJUnit is JUnit for a config's pages, with a suite for each.
func RunJUnit(w io.Writer, run *config.Report) error {
	var suites []junit.Suite
	for _, page := range pagesRun(run) {
		suite := junit.Suite{Name: page.Name, Cases: []junit.Case{verdictCase(page.Verdict, page.Error, page.Error)}}
		if page.Report != nil {
			suite = gateSuite(page.Name, page.Report)
		}
		suites = append(suites, suite)
	}
	if len(suites) < len(run.Pages) && run.Verdict != gate.Pass {
		suites = append(suites, junit.Suite{Name: "the run", Cases: []junit.Case{{Name: "every page was gated", Outcome: junit.Error, Type: string(config.NotRun), Message: runSummary(run)}}})
	}
	return junit.Write(w, "clonegate", suites...)
}

// pagesRun leaves out other shards' pages, and each page's unused entries, which only the whole run can judge.
func pagesRun(run *config.Report) (pages []config.Result) {
	for _, page := range run.Pages {
		if page.Report != nil {
			own := *page.Report
			own.UnusedAllows, page.Report = nil, &own
		}
		if page.Verdict != config.NotRun {
			pages = append(pages, page)
		}
	}
	return pages
}

func pageSummary(page config.Result) string {
	if page.Report == nil {
		return page.Error
	}
	return Summary(page.Report)
}

func runSummary(run *config.Report) string {
	counts := map[gate.Verdict]int{}
	for _, page := range run.Pages {
		counts[page.Verdict]++
	}
	var parts []string
	words := []string{"failed", "without a verdict", "incomplete", "passed", "not run"}
	for i, verdict := range []gate.Verdict{gate.Fail, gate.NoVerdict, gate.Incomplete, gate.Pass, config.NotRun} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], words[i]))
		}
	}
	return display.Count(len(run.Pages), "page") + ": " + strings.Join(parts, ", ")
}

func runNotes(run *config.Report) (notes []string) {
	var missing []string
	for _, page := range run.Pages {
		if page.Verdict == config.NotRun {
			missing = append(missing, page.Name)
		}
	}
	switch {
	case len(missing) > 0 && run.Shard != "":
		notes = append(notes, fmt.Sprintf("this is shard %s; join every shard's JSON with `clonegate merge` for the verdict on all pages", run.Shard))
	case len(missing) > 0:
		notes = append(notes, "no shard gated "+display.Clip(strings.Join(missing, ", "), 300))
	}
	for _, entry := range run.UnusedAllows {
		notes = append(notes, fmt.Sprintf("the allow entry for %s on line %d covered nothing on any page; remove it if the difference is gone", entry.Field+entry.Selector, entry.Line))
	}
	return notes
}
