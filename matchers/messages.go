package matchers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/replay"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// A matcher's message is read in a test log, so it has the same length for one difference as for thousands.
const (
	maxMatchCauses = 3
	maxMatchFields = 4
	maxMatchNotes  = 3
	maxMatchLine   = 400
)

// oneLine makes untrusted text one bounded line of a failure message.
func oneLine(text string) string { return display.Clip(display.Plain(text), maxMatchLine) }

// listFields lists the first few fields under a heading that counts them all. It is empty for no fields.
func listFields(r *gate.Report, noun string, fields []gate.Field) string {
	if len(fields) == 0 {
		return ""
	}
	return display.Count(len(fields), noun) + ":\n" + matchList(fields, func(f gate.Field) string { return gatereport.FieldSentence(r, f) })
}

func matchList[T any](items []T, line func(T) string) string {
	var out strings.Builder
	for _, item := range items[:min(len(items), maxMatchFields)] {
		fmt.Fprintf(&out, "  %s\n", oneLine(line(item)))
	}
	if more := len(items) - maxMatchFields; more > 0 {
		fmt.Fprintf(&out, "  and %d more\n", more)
	}
	return out.String()
}

// listMisses lists the first few requests that a replay could not answer.
func listMisses(r *replay.Result) string {
	return fmt.Sprintf("The archive of %s could not answer %s:\n", oneLine(r.URL), display.Count(len(r.Aborted), "request")) +
		matchList(r.Aborted, func(m archive.Miss) string {
			return fmt.Sprintf("%s %s: %s", m.Method, display.Clip(m.URL, 120), m.Err())
		})
}

// listDamage lists the first few files of an archive that fail their hashes.
func listDamage(i *archive.Inspection) string {
	var files []string
	for kind, paths := range [][]string{i.Integrity.Mismatched, i.Integrity.Missing, i.Integrity.Extra} {
		for _, path := range paths {
			files = append(files, path+[]string{" was altered", " is missing", " does not belong"}[kind])
		}
	}
	return oneLine(i.Archive) + " fails its hashes:\n" + matchList(files, func(line string) string { return line })
}

// listGaps lists the first few things that an intact archive lacks.
func listGaps(i *archive.Inspection) string {
	return fmt.Sprintf("%s is intact but incomplete (%s):\n", oneLine(i.Archive), oneLine(i.Termination.Reason)) +
		matchList(i.Gaps, func(g archive.Gap) string { return strings.TrimSuffix(g.Kind+": "+g.Subject+": "+g.Detail, ": ") })
}

// listEvidence lists what a verdict rests on, and then the coverage.
func listEvidence(r *gate.Report) string {
	return listCauses(r, gatereport.Causes(r)) + listOpen(r)
}

// listCauses gives the first few in full.
func listCauses(r *gate.Report, causes []gate.Cause) (text string) {
	for i, c := range causes[:min(len(causes), maxMatchCauses)] {
		text += gatereport.CauseText(r, i+1, c)
	}
	if more := len(causes) - maxMatchCauses; more > 0 {
		text += "And " + display.Count(more, "more cause") + ".\n"
	}
	return text
}

func coverageLine(r *gate.Report) string {
	return "Coverage: " + gatereport.CoverageLine(r.Coverage, r.NothingFound)
}

// listOpen lists what a report leaves open, and then the coverage.
func listOpen(r *gate.Report) string {
	text := listFields(r, "unstable field", r.Unstable) + listFields(r, "unobserved field", r.Unobserved)
	if r.Omitted > 0 {
		text += fmt.Sprintf("%s more did not fit the report's lists.\n", display.Count(r.Omitted, "field"))
	}
	for _, clause := range gatereport.Landings(r) {
		text += "Note: " + oneLine(clause) + ".\n"
	}
	for _, note := range r.Notes[:min(len(r.Notes), maxMatchNotes)] {
		text += "Note: " + oneLine(note) + ".\n"
	}
	return text + coverageLine(r)
}

// describeDivergence leads with the first field that is a cause rather than a consequence, shows what diff
// makes of its two values, and lists the rest. fields must not be empty.
func describeDivergence(r *gate.Report, fields []gate.Field, diff func(live, replay string) string) string {
	at := max(0, slices.IndexFunc(fields, func(f gate.Field) bool { return f.Follows == "" }))
	first := fields[at]
	text := display.Clip(gatereport.FieldSentence(r, first), maxMatchLine) + "\n"
	// A screenshot's values are hashes, which tell a reader nothing.
	if first.Kind != gate.Pixels && first.Live != first.Replay {
		text += fmt.Sprintf("Diff (-%s +%s):\n%s", r.Sides.Live.Name, r.Sides.Replay.Name, diffBlock(diff(aroundDifference(first.Live, first.Replay))))
	}
	return text + listFields(r, "other field", slices.Delete(slices.Clone(fields), at, at+1))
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
	return display.Clip(a, width), display.Clip(b, width)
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
		line = strings.TrimRight(strings.ReplaceAll(margin, "\u00a0", " ")+"  "+rest, " ")
		fmt.Fprintf(&out, "  | %s\n", oneLine(line))
	}
	return out.String()
}
