package gatereport

import (
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
)

const (
	// maxMarkdown leaves room under the 65,536 characters of a comment on GitHub.
	maxMarkdown       = 60_000
	maxMarkdownCauses = 10
	// markdownMark lets a workflow find its earlier comment.
	markdownMark = "<!-- clonegate summary -->"
)

// markdown is a summary that stops growing when it is full. Untrusted text stands only in code or pre elements, inside
// blocks of HTML with no blank line. There Markdown is not read, and no mention or address becomes a link.
type markdown struct {
	strings.Builder
	full bool
}

// newMarkdown takes a summary that quotes no page.
func newMarkdown(verdict gate.Verdict, summary string) *markdown {
	m := &markdown{}
	fmt.Fprintf(m, "%s\n## clonegate: %s\n", markdownMark, verdict)
	m.block("<p>%s</p>", escaped(summary))
	return m
}

func (m *markdown) block(format string, args ...any) {
	text := "\n" + fmt.Sprintf(format, args...) + "\n"
	m.full = m.full || m.Len()+len(text) > maxMarkdown
	if !m.full {
		m.WriteString(text)
	}
}

func (m *markdown) writeTo(w io.Writer) error {
	if m.full {
		m.WriteString("\nThe rest does not fit a comment; the JSON and HTML reports have it.\n")
	}
	_, err := io.WriteString(w, m.String())
	return err
}

func escaped(text string) string {
	return html.EscapeString(display.Plain(display.Clip(text, maxSummaryShown)))
}

func code(text string) string { return "<code>" + escaped(text) + "</code>" }

func preformatted(lines ...string) string {
	shown := make([]string, len(lines))
	for i, line := range lines {
		shown[i] = escaped(line)
	}
	return "<pre>" + strings.Join(shown, "&#10;") + "</pre>"
}

// Markdown writes a summary that fits a comment on a pull request: the causes with their lines, what is left open, and the coverage.
func Markdown(w io.Writer, r *gate.Report) error {
	m := newMarkdown(r.Verdict, findings(r))
	m.notes(Landings(r))
	m.report(r)
	return m.writeTo(w)
}

// RunMarkdown is Markdown for a config's pages. Those that passed get a line each, at the end.
func RunMarkdown(w io.Writer, run *config.Report) error {
	m := newMarkdown(run.Verdict, runSummary(run))
	m.notes(runNotes(run))
	var passed []string
	for _, page := range pagesRun(run) {
		if page.Verdict == gate.Pass {
			passed = append(passed, page.Name+": "+pageSummary(page))
			continue
		}
		m.block("<h3>%s %s</h3>\n<p>%s</p>", escaped(string(page.Verdict)), code(page.Name), code(pageSummary(page)))
		if page.Report != nil {
			m.report(page.Report)
		}
	}
	if len(passed) > 0 {
		m.block("<details><summary>%s passed</summary>%s</details>", display.Count(len(passed), "page"), preformatted(passed...))
	}
	return m.writeTo(w)
}

func (m *markdown) report(r *gate.Report) {
	causes := Causes(r)
	for i, c := range causes[:min(len(causes), maxMarkdownCauses)] {
		m.cause(r, i+1, c)
	}
	if more := len(causes) - maxMarkdownCauses; more > 0 {
		m.block("And %s; the JSON and HTML reports list them.", display.Count(more, "more cause"))
	}
	for _, list := range fieldLists(r) {
		var lines []string
		for _, f := range leadersFirst(list.fields)[:min(len(list.fields), maxFieldsShown)] {
			lines = append(lines, FieldSentence(r, f))
		}
		if len(lines) > 0 {
			open := map[bool]string{true: " open"}[r.Verdict == gate.Incomplete && list.name != "allowed"]
			m.block("<details%s><summary>%s (%d)</summary>%s</details>", open, list.heading, len(list.fields), preformatted(lines...))
		}
	}
	m.block("**Coverage:** %s", CoverageLine(r.Coverage, r.NothingFound))
	if lines := CodeNotRun(r); len(lines) > 0 {
		m.block("<details><summary>The largest parts that no journey ran</summary>%s</details>", preformatted(lines...))
	}
	m.notes(gateNotes(r))
}

func (m *markdown) cause(r *gate.Report, number int, c gate.Cause) {
	var steps []string
	for _, step := range shortSteps(r, c) {
		steps = append(steps, code(step))
	}
	items := []string{"Steps: " + strings.Join(steps, " → ")}
	if s := c.Source; s != nil {
		item := fmt.Sprintf("Source: %s, %s", code(placeOf(s)), certainty(s)) + preformatted(strings.TrimSpace(s.Excerpt))
		items = append(items, item)
		if change := changeOf(s, code); change != "" {
			items = append(items, "Change: "+change)
		}
	}
	if extent := extentOf(c); extent != "" {
		items = append(items, "Also: "+code(extent))
	}
	if command := acceptCommand(r, c); command != "" {
		items = append(items, "If it is meant:"+preformatted(command))
	} else if c.ID != "" {
		items = append(items, "Id: "+code(c.ID))
	}
	m.block("<h4>%d. %s</h4>\n<ul>\n<li>%s</li>\n</ul>", number, code(c.Summary), strings.Join(items, "</li>\n<li>"))
}

func (m *markdown) notes(notes []string) {
	for _, note := range notes {
		m.block("<p>Note: %s</p>", code(note))
	}
}
