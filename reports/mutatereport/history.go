package mutatereport

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/mutate"
)

// HistoryText writes why each commit was skipped, and then the entries that were saved.
func HistoryText(w io.Writer, history *mutate.History) error {
	var out strings.Builder
	heading := func(word, commit, subject string) {
		fmt.Fprintf(&out, "%-8s  %.10s  %s\n", word, commit, display.Clip(display.Plain(subject), 100))
	}
	for _, commit := range history.Skipped {
		heading("skipped", commit.Commit, commit.Subject)
		out.WriteString(mutationIndent(commit.Reason, "  "))
	}
	for _, commit := range history.Recorded {
		heading("recorded", commit.Commit, commit.Why)
		text := fmt.Sprintf("%s, CAUGHT by %q in package %s\n", commit.Path, commit.Expect, commit.Package)
		if len(commit.Kept) > 0 {
			text += "not undone: " + display.Clip(strings.Join(commit.Kept, ", "), 200)
		}
		out.WriteString(mutationIndent(text, "  "))
	}
	fmt.Fprintf(&out, "\nRecorded %d of %s.\n", len(history.Recorded), display.Count(len(history.Recorded)+len(history.Skipped), "commit"))
	if len(history.Recorded) > 0 {
		out.WriteString("Read each with `mutate show ID`, and delete those that are not worth keeping.\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
