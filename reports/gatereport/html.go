package gatereport

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/version"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/reports/internal/style"
)

var (
	//go:embed page/report.html
	gateMarkup string
	//go:embed page/report.js
	gateScript string

	gateTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
		"plain": display.Plain, "class": func(v gate.Verdict) string { return strings.ToLower(string(v)) },
	}).Parse(gateMarkup))
)

const maxCharts = 6

// gateDocument is what the template gets. It has one page, or those of a whole run.
type gateDocument struct {
	Verdict gate.Verdict
	Summary string
	Pages   []gatePage
	Notes   []string

	Policy, Version string
	Style           template.CSS
	Script          template.JS
}

// gatePage is one comparison. Report is nil if it gave none, and Name is empty if it stands alone.
type gatePage struct {
	Name, Summary string
	Verdict       gate.Verdict
	Report        *gate.Report
	Sides         gate.Both[string]
	Coverage      []CoverageRow
	Film          film
	Charts        []*chart
	Sections      []fieldSection
	Advice        string
	Unperturbed   bool
	Notes         []string
}

type fieldSection struct {
	Heading, Class string
	Causes         []fieldRow
}

type fieldRow struct {
	gate.Field
	Aspect    string
	Values    []sideValue
	Followers []fieldRow
}

type sideValue struct{ Side, Class, Value string }

// HTML writes a report as one page that loads nothing: the verdict, the coverage, a timeline with
// both sides' screenshots, motion curves, and the fields grouped by cause.
func HTML(w io.Writer, r *gate.Report) error {
	return writeGateDocument(w, gateDocument{Verdict: r.Verdict, Summary: Summary(r), Pages: []gatePage{pageOf(r, pictureBudget)}})
}

func writeGateDocument(w io.Writer, d gateDocument) error {
	// A browser hashes the text after it has made every line end alike.
	sheet, script := strings.ReplaceAll(style.CSS, "\r\n", "\n"), strings.ReplaceAll(gateScript, "\r\n", "\n")
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	d.Policy = fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(sheet), hash(script))
	d.Style, d.Script, d.Version = template.CSS(sheet), template.JS(script), version.String()
	return gateTemplate.Execute(w, d)
}

func pageOf(r *gate.Report, budget int) gatePage {
	page := gatePage{
		Summary: Summary(r), Verdict: r.Verdict, Report: r, Coverage: CoverageRows(r.Coverage), Film: filmOf(r, budget), Notes: gateNotes(r),
		Sides: gate.Both[string]{Live: sideText(r.Sides.Live, false, wording.Terms{}), Replay: sideText(r.Sides.Replay, r.Sides.Replay.Name == "replay", wording.Terms{})},
	}
	page.Unperturbed = r.Perturbed != nil && len(r.Perturbed) == 0
	for _, list := range fieldLists(r) {
		if len(list.fields) > 0 {
			page.Sections = append(page.Sections, fieldSection{list.heading, list.name, rowsByCause(r, list.fields)})
		}
	}
	for i, f := range slices.Concat(r.Residual, r.Unstable, r.Allowed) {
		// One curve alone says something only where the other side surely has none.
		if c := chartOf(f); c != nil && len(page.Charts) < maxCharts && (i < len(r.Residual) || c.Live != "" && c.Replay != "") {
			page.Charts = append(page.Charts, c)
		}
	}
	if r.Verdict == gate.Incomplete && len(r.SuggestedAllows) > 0 {
		page.Advice = allowYAML(r.SuggestedAllows)
	}
	return page
}

func rowsByCause(r *gate.Report, fields []gate.Field) (rows []fieldRow) {
	for _, group := range groupByCause(fields) {
		row := rowOf(r, group.cause)
		for _, f := range group.followers {
			row.Followers = append(row.Followers, rowOf(r, f))
		}
		rows = append(rows, row)
	}
	return rows
}

func rowOf(r *gate.Report, f gate.Field) fieldRow {
	row := fieldRow{Field: f, Aspect: fieldAspect(f)}
	live, replay := sideNames(r, f)
	add := func(side, class string, values ...string) {
		if !slices.ContainsFunc(values, func(v string) bool { return v != values[0] }) {
			row.Values = append(row.Values, sideValue{side, class, values[0]})
			return
		}
		for i, value := range values {
			row.Values = append(row.Values, sideValue{fmt.Sprintf("%s %d", side, i+1), class, value})
		}
	}
	switch {
	case f.Passes != nil && len(f.Passes.Live) > 0 && len(f.Passes.Replay) > 0:
		add(live, "live", f.Passes.Live...)
		add(replay, "replay", f.Passes.Replay...)
	case f.Live != f.Replay:
		add(live, "live", f.Live)
		add(replay, "replay", f.Replay)
	}
	return row
}
