package output

import (
	"io"
	"strings"

	"github.com/clonegate/clonegate/cmd/internal/scaffold"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// Init says what was written, and what to run next.
func Init(w io.Writer, r *scaffold.Result) error {
	text := "Wrote " + display.Plain(strings.Join(r.Written, " and "))
	if r.Project != "" {
		text += ", for " + display.Plain(r.Project)
	}
	text += `.

Next:
  clonegate record           explore the app, and write the baseline to commit
  clonegate check            after a change: hold the app to it
`
	if !r.HasWorkflow {
		text += "  clonegate init --workflow  have GitHub Actions check each pull request\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
