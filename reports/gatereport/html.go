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
	//go:embed page/report.css
	gateStyle string

	gateTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
		"plain": display.Plain, "count": display.Count, "lines": linesOf, "place": placeOf, "proof": proofOf, "grounds": groundsOf,
		"class": func(v gate.Verdict) string { return strings.ToLower(string(v)) },
	}).Parse(gateMarkup))
)

// These bound the text of one page. The JSON report has the rest.
const (
	maxCauseCards  = 30
	maxChartsEach  = 2
	maxRowsEach    = 20
	maxRowsInList  = 60
	maxValueInRow  = 600
	maxJourneyRows = 200
	maxJourneyText = 600
)

// gateDocument is what the template gets. It has one page, or those of a whole run.
type gateDocument struct {
	Verdict  gate.Verdict
	Summary  string
	Pages    []*gatePage
	Notes    []string
	Pictures pictureStore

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
	Causes        []*causeCard
	// MoreCauses has a line for each cause that got no card.
	MoreCauses  []string
	Film        *film
	Sections    []fieldSection
	Advice      string
	Coverage    []CoverageRow
	Journeys    []journeyRow
	NotCovered  []string
	Unperturbed bool
	Notes       []string
}

type fieldSection struct {
	Heading, Class string
	Fields         fieldRows
}

// fieldRows are the first of Total fields.
type fieldRows struct {
	Rows        []fieldRow
	Total, More int
}

type fieldRow struct {
	gate.Field
	Aspect string
	Values []sideValue
}

type sideValue struct{ Side, Class, Value string }

type journeyRow struct {
	gate.Journey
	Way string
}

// HTML writes a report as one page that loads nothing: each cause with its film strip and its source, what
// is left open, the code that no journey ran, and the coverage.
func HTML(w io.Writer, r *gate.Report) error {
	return writeGateDocument(w, gateDocument{Verdict: r.Verdict, Summary: Summary(r), Pages: []*gatePage{pageOf(r)}})
}

func writeGateDocument(w io.Writer, d gateDocument) error {
	d.illustrate()
	// A browser hashes the text after it has made every line end alike.
	sheet, script := strings.ReplaceAll(style.CSS+gateStyle, "\r\n", "\n"), strings.ReplaceAll(gateScript, "\r\n", "\n")
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	d.Policy = fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(sheet), hash(script))
	d.Style, d.Script, d.Version = template.CSS(sheet), template.JS(script), version.String()
	return gateTemplate.Execute(w, d)
}

// illustrate numbers the cards, and shares out the pictures: to causes first, and last to pages that passed.
func (d *gateDocument) illustrate() {
	var causes, open, passed []*film
	for i, page := range d.Pages {
		for _, card := range page.Causes {
			card.Anchor = fmt.Sprintf("cause-%d-%d", i+1, card.Number)
			causes = append(causes, card.Film)
		}
		if page.Verdict == gate.Pass {
			passed = append(passed, page.Film)
		} else {
			open = append(open, page.Film)
		}
	}
	d.Pictures.fill(slices.DeleteFunc(slices.Concat(causes, open), isNil), slices.DeleteFunc(passed, isNil))
}

func isNil(f *film) bool { return f == nil }

// filmOf is nil for no stops.
func filmOf(r *gate.Report, stops []*filmStop) *film {
	if len(stops) == 0 {
		return nil
	}
	return &film{Sides: r.Sides, Stops: stops}
}

func pageOf(r *gate.Report) *gatePage {
	page := &gatePage{
		Summary: Summary(r), Verdict: r.Verdict, Report: r, Sides: sideTexts(r, wording.Terms{}), Coverage: CoverageRows(r.Coverage, r.NothingFound),
		NotCovered: notCovered(r), Notes: gateNotes(r), Unperturbed: r.Perturbed != nil && len(r.Perturbed) == 0,
	}
	for i, c := range Causes(r) {
		if i < maxCauseCards {
			page.Causes = append(page.Causes, cardOf(r, i+1, c))
		} else {
			page.MoreCauses = append(page.MoreCauses, causeLine(c))
		}
	}
	if len(page.Causes) == 0 {
		page.Film = filmOf(r, openStops(r))
	}
	for _, list := range fieldLists(r) {
		if len(list.fields) > 0 {
			page.Sections = append(page.Sections, fieldSection{list.heading, list.name, rowsOf(r, leadersFirst(list.fields), maxRowsInList)})
		}
	}
	for _, journey := range r.Journeys[:min(len(r.Journeys), maxJourneyRows)] {
		way := slices.DeleteFunc(slices.Clone(journey.Steps), func(step string) bool { return strings.HasPrefix(step, "wait ") })
		page.Journeys = append(page.Journeys, journeyRow{journey, display.Clip(strings.Join(slices.Insert(way, 0, "open "+journey.Page), " → "), maxJourneyText)})
	}
	if r.Verdict == gate.Incomplete && len(r.SuggestedAllows) > 0 {
		page.Advice = allowYAML(r.SuggestedAllows)
	}
	return page
}

func rowsOf(r *gate.Report, fields []gate.Field, limit int) fieldRows {
	rows := fieldRows{Total: len(fields), More: max(0, len(fields)-limit)}
	for _, f := range fields[:min(len(fields), limit)] {
		rows.Rows = append(rows.Rows, rowOf(r, f))
	}
	return rows
}

func rowOf(r *gate.Report, f gate.Field) fieldRow {
	row := fieldRow{Field: f, Aspect: fieldAspect(f)}
	live, replay := sideNames(r, f)
	add := func(side, class string, values ...string) {
		if !slices.ContainsFunc(values, func(v string) bool { return v != values[0] }) {
			row.Values = append(row.Values, sideValue{side, class, display.Clip(values[0], maxValueInRow)})
			return
		}
		for i, value := range values {
			row.Values = append(row.Values, sideValue{fmt.Sprintf("%s %d", side, i+1), class, display.Clip(value, maxValueInRow)})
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
