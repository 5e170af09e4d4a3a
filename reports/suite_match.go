package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
)

// A matcher's message is read in a test log, so it has the same length for one difference as for thousands.
const (
	maxMatchFields = 4
	maxMatchNotes  = 3
	maxMatchLine   = 400
)

// MatchLine makes untrusted text one bounded line of a failure message.
func MatchLine(text string) string { return clip(plain(text), maxMatchLine) }

// MatchFields lists the first few fields under a heading that counts them all. It is empty for no fields.
func MatchFields(r *gate.Report, noun string, fields []gate.Field) string {
	if len(fields) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s:\n", count(len(fields), noun))
	for _, f := range fields[:min(len(fields), maxMatchFields)] {
		fmt.Fprintf(&out, "  %s\n", clip(FieldSentence(r, f), maxMatchLine))
	}
	if more := len(fields) - maxMatchFields; more > 0 {
		fmt.Fprintf(&out, "  and %d more\n", more)
	}
	return out.String()
}

// MatchEvidence lists what a verdict rests on, and then the coverage.
func MatchEvidence(r *gate.Report) string {
	return MatchFields(r, "residual field", r.Residual) + MatchOpen(r)
}

// MatchOpen lists what a report leaves open, and then the coverage.
func MatchOpen(r *gate.Report) string {
	text := MatchFields(r, "unstable field", r.Unstable) + MatchFields(r, "unobserved field", r.Unobserved)
	if r.Omitted > 0 {
		text += fmt.Sprintf("%s more did not fit the report's lists.\n", count(r.Omitted, "field"))
	}
	for _, note := range r.Notes[:min(len(r.Notes), maxMatchNotes)] {
		text += "Note: " + MatchLine(note) + ".\n"
	}
	return text + "Coverage: " + CoverageLine(r.Coverage)
}

// MatchDivergence leads with the first field that is a cause rather than a consequence, shows what diff
// makes of its two values, and lists the rest. fields must not be empty.
func MatchDivergence(r *gate.Report, fields []gate.Field, diff func(live, replay string) string) string {
	at := max(0, slices.IndexFunc(fields, func(f gate.Field) bool { return f.Follows == "" }))
	first := fields[at]
	text := clip(FieldSentence(r, first), maxMatchLine) + "\n"
	// A screenshot's values are hashes, which tell a reader nothing.
	if first.Kind != gate.Pixels && first.Live != first.Replay {
		text += fmt.Sprintf("Diff (-%s +%s):\n%s", r.Sides.Live.Name, r.Sides.Replay.Name, diffBlock(diff(aroundDifference(first.Live, first.Replay))))
	}
	return text + MatchFields(r, "other field", slices.Delete(slices.Clone(fields), at, at+1))
}

// aroundDifference cuts two long values down to the part where they first differ.
func aroundDifference(a, b string) (string, string) {
	const before, width = 80, 400
	first, second := []rune(a), []rune(b)
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	if skip := shared - before; skip > 0 && max(len(first), len(second)) > width {
		a, b = "…"+string(first[skip:]), "…"+string(second[skip:])
	}
	return clip(a, width), clip(b, width)
}

// diffBlock puts a bar before each line, so that a page's text never starts one.
func diffBlock(diff string) string {
	const maxLines = 14
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "…")
	}
	var out strings.Builder
	for _, line := range lines {
		// go-cmp picks between two kinds of space for its margin at random, for each build.
		margin, rest, _ := strings.Cut(line, "\t")
		line = strings.TrimRight(strings.ReplaceAll(margin, "\u00a0", " ")+"\t"+rest, "\t")
		fmt.Fprintf(&out, "  | %s\n", MatchLine(line))
	}
	return out.String()
}

// CoverageLine gives every dimension of coverage on one line.
func CoverageLine(c gate.Coverage) string {
	var parts []string
	for _, row := range CoverageRows(c) {
		parts = append(parts, fmt.Sprintf("%s %d%%", row.Name, row.Percent))
	}
	return strings.Join(parts, ", ")
}
