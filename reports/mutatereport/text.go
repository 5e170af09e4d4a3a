package mutatereport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/mutate"
)

var mutationAdvice = map[mutate.Status]string{
	mutate.Survived:   "Make the test fail on this bug, or write one that does and name it in expect.",
	mutate.WrongTest:  "Strengthen the named test, or set expect to a test that caught the bug.",
	mutate.NotApplied: "If the code only moved, the fix option of `mutate check` follows it. Otherwise bring file, in and find up to date, or delete the entry if the bug can no longer happen.",
	mutate.NotBuilt:   "Change replace so that it compiles; `mutate show` prints the patch.",
	mutate.NoSuchTest: "Set package and expect to a test that runs. A Ginkgo spec's name is its containers' texts and its own, joined by spaces.",
	mutate.TimedOut:   "Give the test a deadline so that it fails instead of hanging, or raise the timeout if it is only slow.",
	mutate.Flaky:      "Make the test give the same result on every run, and leave nothing behind that a later run meets.",
}

// Text writes the entries that need action, each with what to do, and then the verdict.
func Text(w io.Writer, report *mutate.Report) error {
	if report.Generated {
		return generatedText(w, report)
	}
	var out strings.Builder
	mended := 0
	for _, result := range report.Results {
		if result.Status == mutate.Caught && len(result.Moved) > 0 {
			mended++
			fmt.Fprintf(&out, "mended  %s\n%s\n", display.Plain(result.ID), mutationIndent(movesText(result.Moved), "  "))
		}
	}
	for _, result := range report.Results {
		if !result.Status.IsGood() {
			fmt.Fprintf(&out, "%s  %s\n%s\n", display.Plain(string(result.Status)), display.Plain(result.ID), mutationIndent(mutationDetail(result), "  "))
		}
	}
	out.WriteString(verdictLine(report, "entry"))
	if mended > 0 {
		fmt.Fprintf(&out, "Mended %s, each CAUGHT at its new place. Review the change to the corpus, and commit it.\n", display.Count(mended, "entry"))
	} else if hasStatus(report, mutate.Applies) {
		out.WriteString("No test ran: APPLIES means that the patch matches and compiles.\n")
	}
	if report.Verdict == gate.Incomplete && len(report.Results) == 0 {
		out.WriteString(wording.Of(w).Sprintf("No entry ran. Run more of the corpus, or use fewer shards; only with %v can %v accept that.\n", wording.Setting("changed"), wording.Setting("partialOk")))
	} else if report.Verdict == gate.Incomplete && len(report.NotRun) > 0 {
		out.WriteString(wording.Of(w).Sprintf("Part of the corpus was left out. Run it all, join all shards with `mutate merge`, or accept this with %v.\n", wording.Setting("partialOk")))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func verdictLine(report *mutate.Report, noun string) string {
	counts := map[mutate.Status]int{}
	for _, result := range report.Results {
		counts[result.Status]++
	}
	var parts []string
	for _, status := range []mutate.Status{
		mutate.Caught, mutate.Applies, mutate.Survived, mutate.WrongTest, mutate.NotApplied, mutate.NotBuilt, mutate.NoSuchTest, mutate.TimedOut, mutate.Flaky,
	} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	if len(report.NotRun) > 0 {
		parts = append(parts, fmt.Sprintf("%d not run", len(report.NotRun)))
	}
	took := (time.Duration(report.DurationMs) * time.Millisecond).Round(100 * time.Millisecond)
	return fmt.Sprintf("%s: %s (%s, %s)\n", report.Verdict, cmp.Or(strings.Join(parts, ", "), "nothing to run"), display.Count(len(report.Results)+len(report.NotRun), noun), took)
}

func hasStatus(report *mutate.Report, status mutate.Status) bool {
	return slices.ContainsFunc(report.Results, func(result mutate.Result) bool { return result.Status == status })
}

func movesText(moves []mutate.Move) string {
	var lines []string
	for _, move := range moves {
		lines = append(lines, fmt.Sprintf("%s: %s -> %s", move.Key, move.From, move.To))
	}
	return strings.Join(lines, "\n")
}

// mutationDetail is untrusted text: pass it through mutationIndent or the JUnit writer.
func mutationDetail(result mutate.Result) string {
	var out strings.Builder
	line := func(label, text string) {
		fmt.Fprintf(&out, "%-11s%s\n", label+":", strings.ReplaceAll(text, "\n", "\n           "))
	}
	line("bug", result.Why)
	place := result.File
	if result.Location != nil {
		place += fmt.Sprintf(":%d", result.Location.Line)
	}
	line("at", place+mutationScope(result.In))
	if result.Reason != "" {
		line("result", result.Reason)
	}
	if len(result.Moved) > 0 {
		line("tried", movesText(result.Moved))
	}
	for _, near := range result.Nearest {
		line("nearest", fmt.Sprintf("%s:%d%s\n%s", near.File, near.Line, mutationScope(near.In), near.Text))
	}
	if failed := result.CaughtBy; len(failed) > 0 {
		if len(failed) > 5 {
			failed = append(failed[:5:5], fmt.Sprintf("and %d more", len(failed)-5))
		}
		line("caught by", strings.Join(failed, "\n"))
	}
	if result.Output != "" && result.Status != mutate.WrongTest {
		line("output", result.Output)
	}
	if advice := mutationAdvice[result.Status]; advice != "" && result.Path != "" {
		line("entry", result.Path)
		line("next", advice)
	}
	return out.String()
}

func mutationScope(in string) string {
	if in == "" {
		return ""
	}
	return " in " + in
}

// mutationIndent makes each line safe for a terminal, and keeps its tabs.
func mutationIndent(text, indent string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = display.Clip(display.Plain(cell), 2000)
		}
		out.WriteString(indent + strings.Join(cells, "\t") + "\n")
	}
	return out.String()
}

// ListText writes one line for each entry.
func ListText(w io.Writer, entries []mutate.Entry) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tPATCHES\tTEST\tWHY")
	for _, entry := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", display.Plain(entry.ID), display.Plain(entry.File+mutationScope(entry.In)), display.Clip(display.Plain(entry.Expect), 50), display.Clip(display.Plain(entry.Why), 80))
	}
	return table.Flush()
}

// PreviewText writes an entry and its diff.
func PreviewText(w io.Writer, preview *mutate.Preview) error {
	text := fmt.Sprintf("%s: %s\nexpect: %s, in package %s\n\n%s", preview.ID, preview.Why, preview.Expect, preview.Package, preview.Diff)
	if preview.Status == mutate.NotApplied {
		text = fmt.Sprintf("%s  %s\n%s", preview.Status, preview.ID, mutationIndent(mutationDetail(preview.Result), "  "))
	}
	_, err := io.WriteString(w, mutationIndent(text, ""))
	return err
}

// RecordingText writes the entry that was saved, or why none was.
func RecordingText(w io.Writer, recording *mutate.Recording) error {
	text := recording.Diff
	if text != "" {
		text += "\n"
	}
	for _, name := range recording.Kept {
		text += fmt.Sprintf("Not undone: the change to %s\n", name)
	}
	if recording.Saved {
		text += fmt.Sprintf("%s by %q in package %s\nSaved %s\n", recording.Status, recording.Expect, recording.Package, recording.Path)
	} else {
		advice := "Write the entry by hand, or record a commit that holds only the fix."
		if recording.Status.IsFinding() {
			advice = "Add a test that fails without the fix, and record again."
		}
		text += fmt.Sprintf("%s  %s\n%sNothing was saved. %s\n", recording.Status, recording.ID, mutationIndent(mutationDetail(recording.Result), "  "), advice)
	}
	_, err := io.WriteString(w, mutationIndent(text, ""))
	return err
}
