package dossiertext

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Queue writes a page of cases, each with its evidence.
func Queue(w io.Writer, queue *dossier.Queue) error {
	var out strings.Builder
	for _, c := range queue.Cases {
		writeDossierCase(&out, &c)
		out.WriteString("\n")
	}
	for _, review := range queue.Review {
		fmt.Fprintf(&out, "Look again at %s, decided as %s: %s\n", display.Plain(review.ID), display.Plain(string(review.Decision)), display.Plain(review.Title))
		if review.EvidenceChanged {
			out.WriteString("  Its evidence has changed since.\n")
		}
		if review.Conflict != "" {
			fmt.Fprintf(&out, "  Conflict: %s\n", display.Plain(review.Conflict))
		}
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "%s, %d closed\n", display.Count(queue.Open, "open case"), queue.Closed)
	if queue.NextOffset > 0 {
		fmt.Fprintf(&out, "More cases follow from offset %d.\n", queue.NextOffset)
	}
	if queue.Open > 0 {
		out.WriteString(wording.Of(w).Sprintf("Next: %v, or %v with %v.\n",
			wording.Command("clonegate dossier resolve REPO ID intentional|bug"), wording.Command("clonegate dossier cases"), wording.Setting("interactive")))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Case writes one case: who or what says each thing on the left, and what they say on the right.
func Case(w io.Writer, c *dossier.Case) error {
	var out strings.Builder
	writeDossierCase(&out, c)
	_, err := io.WriteString(w, out.String())
	return err
}

var evidenceLabels = map[string]string{
	dossier.SignalIntent: "comment", dossier.SignalMarker: "marker", dossier.SignalSmell: "smell",
	dossier.SourceKnownBug: "flagged bug", dossier.SourceSite: "site", dossier.SourceRun: "seen",
}

func writeDossierCase(out *strings.Builder, c *dossier.Case) {
	row := func(label, text string) {
		for _, line := range foldWords(display.Plain(text), 76) {
			fmt.Fprintf(out, "  %-20s %s\n", label, line)
			label = ""
		}
	}
	fmt.Fprintf(out, "%s  %s\n", display.Plain(c.ID), display.Plain(c.Title))
	if c.Status == dossier.StatusOpen {
		row("open", c.Reason)
	} else {
		row(display.Plain(string(c.Decision)), c.Reason)
	}
	row("note", c.Note)
	row("conflict", c.Conflict)
	if len(c.Routes) > 1 || len(c.Routes) == 1 && !strings.Contains(c.Title, c.Routes[0]) {
		row("routes", strings.Join(c.Routes, ", "))
	}
	for i, item := range c.Evidence {
		label := evidenceLabels[item.Source]
		if item.Says != "" && item.ByPerson && item.Source != dossier.SourceKnownBug {
			label += ": " + display.Plain(string(item.Says))
		}
		row(label, item.Text)
		if item.File != "" {
			row("", sourcePlace(item.File, item.Line))
		}
		if item.Code != "" && (i+1 == len(c.Evidence) || c.Evidence[i+1].Code != item.Code) {
			for line := range strings.SplitSeq(item.Code, "\n") {
				fmt.Fprintf(out, "  %-20s | %s\n", "", display.Plain(line))
			}
		}
	}
	for _, twin := range c.NearDuplicates {
		row("near-duplicate", strings.Join(append([]string{twin.Symbol + " in " + twin.File}, twin.Cases...), ", "))
	}
}

func foldWords(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// FlaggedBug writes which cases a flagged bug matched, and why.
func FlaggedBug(w io.Writer, result *dossier.FlagResult) error {
	var out strings.Builder
	if result.OpenedCase != "" {
		fmt.Fprintf(&out, "It matches no case, so it opened its own: %s\n", result.OpenedCase)
		if routes := result.Bug.Routes; len(routes) > 0 {
			fmt.Fprintf(&out, "  It is about %s.\n", display.Plain(strings.Join(routes, ", ")))
		}
	} else {
		fmt.Fprintf(&out, "It matches %s:\n", display.Count(len(result.MatchedCases), "case"))
	}
	for _, match := range result.MatchedCases {
		fmt.Fprintf(&out, "  %s  %s\n    decision: %s\n    why: %s\n", display.Plain(match.ID), display.Plain(match.Title), match.Decision, display.Plain(match.Why))
		if match.Conflict != "" {
			fmt.Fprintf(&out, "    conflict: %s\n", display.Plain(match.Conflict))
		}
	}
	fmt.Fprintln(&out, display.Count(result.OpenCases, "open case"))
	_, err := io.WriteString(w, out.String())
	return err
}
