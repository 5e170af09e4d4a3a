package archivereport

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// archiveListLimit is how many files or gaps of one kind the text shows. JSON has them all.
const archiveListLimit = 20

var gapHeadings = map[string]string{
	archive.GapBudget:          "A budget stopped the capture; raise it and capture again",
	string(archive.Unanswered): "Still unanswered when the capture ended",
	string(archive.Bodyless):   "Without a body, so a replay cannot serve them",
	string(archive.Failed):     "Failed, and fail in a replay too",
	string(archive.Cut):        "Broken off during the body, and in a replay too",
	string(archive.LeftOpen):   "Streams that were still open, so later messages are missing",
	archive.GapCookie:          "Cookies whose values are blanked; if the page reads one, keep that cookie",
	archive.GapCrawl:           "The crawl did not visit every link",
	archive.GapPage:            "Pages that failed or were cut short",
	archive.GapHeld:            "Held back, so never answered",
	archive.GapUndetermined:    "Not known whether the page uses",
	archive.GapDropped:         "Left out of the transcript",
}

// InspectText writes an inspection for a terminal: the finding, the damaged files, the capture, then its gaps.
func InspectText(w io.Writer, inspection *archive.Inspection) error {
	var out strings.Builder
	switch name := display.Plain(inspection.Archive); {
	case !inspection.Integrity.OK:
		fmt.Fprintf(&out, "DAMAGED  %s does not match its seal; restore it or capture again\n", name)
		writeLists(&out, wording.Of(w), "inspect", damageLists(inspection.Integrity))
	case !inspection.Complete:
		fmt.Fprintf(&out, "INCOMPLETE  %s is intact, but lacks part of the page\n", name)
	default:
		fmt.Fprintf(&out, "COMPLETE  %s is intact\n", name)
	}
	if inspection.URL != "" {
		out.WriteString("\n")
		for _, fact := range captureFacts(inspection) {
			fmt.Fprintf(&out, "  %-14s %s\n", fact[0], display.Plain(display.Clip(fact[1], 300)))
		}
		writeLists(&out, wording.Of(w), "inspect", gapLists(inspection.Gaps))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func damageLists(integrity archive.Integrity) []namedList {
	var altered []string
	for _, path := range integrity.Mismatched {
		altered = append(altered, path+": "+integrity.Causes[path])
	}
	return []namedList{{"Altered", altered}, {"Missing", integrity.Missing}, {"Not part of the archive; move them out", integrity.Extra}}
}

func captureFacts(inspection *archive.Inspection) (facts [][2]string) {
	fact := func(label, value string) {
		if value != "" {
			facts = append(facts, [2]string{label, value})
		}
	}
	environment, settings, counts := inspection.Environment, inspection.Environment.Replay, inspection.Counts
	fact("page", inspection.URL)
	fact("recorded", strings.TrimSuffix(time.UnixMilli(settings.Epoch).UTC().Format("2006-01-02 15:04 MST")+" with "+environment.Browser, " with "))
	fact("ended", inspection.Termination.Outcome+" ("+inspection.Termination.Reason+")")
	fact("holds", archiveSize(counts))
	if environment.Clock != "" {
		fact("drive", fmt.Sprintf("%s, %s and %s on the %s clock",
			display.Count(counts.Actions, "action"), display.Count(counts.Refusals, "refusal"), display.Count(counts.Dialogs, "dialog"), environment.Clock))
	}
	fact("replays at", fmt.Sprintf("%dx%d, scale %g, %s, %s, %s", settings.Width, settings.Height, settings.Scale, settings.Locale, settings.TimeZone, settings.ColorScheme))
	fact("uses", capabilitiesInUse(inspection.Capabilities))
	fact("volatile keys", strings.Join(inspection.VolatileQueryKeys, ", "))
	fact("kept cookies", strings.Join(inspection.KeptCookies, ", "))
	if environment.LoggedIn {
		fact("logged in", "response bodies are kept as they are, and may hold private data")
	}
	return facts
}

func capabilitiesInUse(capabilities archive.Capabilities) string {
	var used []string
	add := func(finding archive.Finding, name string) {
		if finding == archive.Present {
			used = append(used, name)
		}
	}
	add(capabilities.ServiceWorker, "service worker")
	add(capabilities.WebSocket, "WebSocket")
	add(capabilities.ClosedShadowRoot, "closed shadow root")
	add(capabilities.DeclaredSourceMap, "source map")
	return strings.Join(used, ", ")
}

func byteSize(bytes int64) string {
	size := display.Count(int(bytes), "byte")
	if kib := float64(bytes) / 1024; kib >= 1024 {
		size = fmt.Sprintf("%.1f MiB", kib/1024)
	} else if kib >= 1 {
		size = fmt.Sprintf("%.1f KiB", kib)
	}
	return size
}

func archiveSize(counts archive.Counts) string {
	size := fmt.Sprintf("%s to %s, %d answered in full, %s", display.Count(counts.Entries, "request"), display.Count(counts.Origins, "origin"), counts.Answered, byteSize(counts.BodyBytes))
	if counts.Pages > 1 {
		return display.Count(counts.Pages, "page") + ", " + size
	}
	return size
}

// gapLists relies on gaps of one kind being adjacent.
func gapLists(gaps []archive.Gap) (lists []namedList) {
	var lines []string
	for i, gap := range gaps {
		line := display.Clip(gap.Subject, 160)
		if gap.Detail != "" {
			line += "  (" + display.Clip(gap.Detail, 160) + ")"
		}
		if lines = append(lines, line); i+1 == len(gaps) || gaps[i+1].Kind != gap.Kind {
			lists = append(lists, namedList{cmp.Or(gapHeadings[gap.Kind], gap.Kind), lines})
			lines = nil
		}
	}
	return lists
}

type namedList struct {
	Heading string
	Lines   []string
}

// writeLists writes the start of each list that is not empty. command is the one whose JSON has the rest.
func writeLists(out *strings.Builder, terms wording.Terms, command string, lists []namedList) {
	for _, list := range lists {
		if len(list.Lines) == 0 {
			continue
		}
		fmt.Fprintf(out, "\n%s (%d):\n", list.Heading, len(list.Lines))
		for _, line := range list.Lines[:min(len(list.Lines), archiveListLimit)] {
			fmt.Fprintf(out, "  %s\n", display.Plain(line))
		}
		if more := len(list.Lines) - archiveListLimit; more > 0 {
			out.WriteString(terms.Sprintf("  and %d more, which the JSON of %v lists\n", more, wording.Command("clonegate "+command)))
		}
	}
}
