package archivereport

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/version"
	"github.com/clonegate/clonegate/reports/internal/style"
)

var (
	//go:embed inspect_html/page.html
	inspectMarkup string
	//go:embed inspect_html/page.css
	inspectStyle string

	inspectTemplate = template.Must(template.New("inspect").Funcs(template.FuncMap{
		"plain": display.Plain, "clip": func(limit int, text string) string { return display.Plain(display.Clip(text, limit)) }, "count": display.Count,
	}).Parse(inspectMarkup))
)

// inspectRowLimit is how many requests, steps, behaviours or listeners the page shows. JSON has them all.
const inspectRowLimit = 1000

// ArchiveView is what InspectHTML shows.
type ArchiveView struct {
	Inspection *archive.Inspection
	// Archive is nil if its hashes fail.
	Archive *archive.Archive
	// Graph is nil if the page was not run, and WhyNoGraph then says why.
	Graph      *extract.Graph
	WhyNoGraph string
}

type inspectPage struct {
	ArchiveView
	Verdict, Tone, Summary string
	Facts                  [][2]string
	Findings               []namedList
	Requests               []waterfallRow
	Span                   string
	Transcript             []transcriptRow
	Behaviours             *behaviourSection
	Omitted                []string

	Policy, Version string
	Style           template.CSS
}

// waterfallRow has its bars as percentages of the whole load.
type waterfallRow struct {
	Method, Address, Status, Resource, Size, Time string
	Failed                                        bool
	Start, Wait, FirstByte, Receive               float64
}

type transcriptRow struct{ Step, What, Detail, Tone string }

// InspectHTML writes an archive as one page that loads nothing and has no script: its integrity and gaps, its
// environment, its requests, its drive and, with a graph, a filmstrip and each behaviour. Archived text stays text.
func InspectHTML(w io.Writer, view ArchiveView) error {
	page := inspectPage{ArchiveView: view, Version: version.String(), Verdict: "COMPLETE", Tone: "pass", Summary: "is intact"}
	switch {
	case !view.Inspection.Integrity.OK:
		page.Verdict, page.Tone, page.Summary = "DAMAGED", "fail", "does not match its seal; restore it or capture again"
	case !view.Inspection.Complete:
		page.Verdict, page.Tone, page.Summary = "INCOMPLETE", "incomplete", "is intact, but lacks part of the page"
	}
	page.addFindings()
	if view.Inspection.URL != "" {
		page.Facts = append(captureFacts(view.Inspection), [2]string{"user agent", view.Inspection.Environment.Replay.UserAgent})
	}
	if view.Archive != nil {
		page.addWaterfall()
		page.addTranscript()
	}
	if view.Graph != nil {
		page.addBehaviours()
	}
	// A browser hashes the text after it has made every line end alike.
	sheet := strings.ReplaceAll(style.CSS+inspectStyle, "\r\n", "\n")
	sum := sha256.Sum256([]byte(sheet))
	page.Policy = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	page.Style = template.CSS(sheet)
	return inspectTemplate.Execute(w, page)
}

// firstRows cuts a list at the page's limit, and has the page say so.
func firstRows[T any](page *inspectPage, rows []T, noun string) []T {
	if more := len(rows) - inspectRowLimit; more > 0 {
		page.Omitted = append(page.Omitted, display.Count(more, "more "+noun))
	}
	return rows[:min(len(rows), inspectRowLimit)]
}

func (page *inspectPage) addFindings() {
	for _, list := range append(damageLists(page.Inspection.Integrity), gapLists(page.Inspection.Gaps)...) {
		if len(list.Lines) > 0 {
			page.Findings = append(page.Findings, namedList{list.Heading, firstRows(page, list.Lines, "gap")})
		}
	}
}

// longestPause is the most that the waterfall shows of a stretch with no request in flight, of which a drive has long ones.
const longestPause = 200 * time.Millisecond

// withoutPauses returns when each entry starts, and when all have ended, once the pauses are cut short.
func withoutPauses(entries []archive.Entry) (starts []time.Duration, end time.Duration) {
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(entries[a].Offset, entries[b].Offset) })
	starts, end = make([]time.Duration, len(entries)), time.Millisecond
	var cut time.Duration
	for _, i := range order {
		e := entries[i]
		cut += max(0, e.Offset-cut-end-longestPause)
		starts[i] = e.Offset - cut
		end = max(end, starts[i]+e.Wait+e.Receive)
	}
	return starts, end
}

func (page *inspectPage) addWaterfall() {
	entries := firstRows(page, page.Archive.Entries, "request")
	starts, span := withoutPauses(entries)
	page.Span = span.Round(time.Millisecond).String()
	share := func(d time.Duration) float64 { return float64(max(d, 0)*10000/span) / 100 }
	for i, e := range entries {
		row := waterfallRow{
			Method: e.Method, Address: shortAddress(page.Archive.URL, e.URL), Status: fmt.Sprint(e.Status), Resource: e.Resource, Size: byteSize(e.Body.Size),
			Time: (e.Wait + e.Receive).Round(time.Millisecond).String(), Failed: e.Outcome != archive.Answered || e.Status >= 400,
			Start: share(starts[i]), Wait: share(e.Wait), FirstByte: share(starts[i] + e.Wait), Receive: max(share(e.Receive), 0.3),
		}
		if e.Outcome != archive.Answered {
			row.Status = string(e.Outcome)
		}
		page.Requests = append(page.Requests, row)
	}
}

func (page *inspectPage) addTranscript() {
	t := page.Archive.Transcript
	after := map[int][]transcriptRow{}
	for _, held := range t.Held {
		after[held.Action] = append(after[held.Action], transcriptRow{"held back", held.Kind, strings.TrimSpace(held.Method + " " + held.URL), "incomplete"})
	}
	for _, refusal := range t.Refusals {
		after[refusal.After] = append(after[refusal.After], transcriptRow{"flagged", refusal.Control, refusal.Rule + ": " + refusal.Evidence, "fail"})
	}
	rows := append([]transcriptRow{{Step: "0", What: "load"}}, after[0]...)
	for _, action := range t.Actions {
		rows = append(append(rows, transcriptRow{Step: fmt.Sprint(action.N), What: explore.Describe(action)}), after[action.N]...)
	}
	for _, dialog := range t.Dialogs {
		rows = append(rows, transcriptRow{"dismissed", fmt.Sprintf("%s at %d ms", dialog.Kind, dialog.AtMs), dialog.Message, "incomplete"})
	}
	if t.Driven {
		page.Transcript = firstRows(page, rows, "step")
	}
}
