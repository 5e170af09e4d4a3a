package dossiertext

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// Blocked writes the reason for which a hook stops the agent.
func Blocked(w io.Writer, reason error) error {
	_, err := fmt.Fprintf(w, "Blocked by clonegate: %s\n", rebuildParagraph(reason.Error()))
	return err
}

// BrokenLocks tells the agent which locked files are no longer as they were generated.
func BrokenLocks(w io.Writer, breaches []rebuild.Breach) error {
	var out strings.Builder
	out.WriteString("clonegate: the rebuild cannot pass while a lock is broken. Stop, and tell the person what changed these files.\n")
	rebuildList(&out, "Broken locks:", breaches, func(breach rebuild.Breach) string { return breach.Path + " is " + breach.Problem })
	_, err := io.WriteString(w, out.String())
	return err
}

// HookTests writes the visible tests' outcome as a PostToolUse hook's JSON, which Claude Code shows to the agent.
func HookTests(w io.Writer, report *rebuild.TestReport) error {
	failures := report.Failures()
	summary := fmt.Sprintf("Visible tests: %d of %d pass.", len(report.Tests)-len(failures), len(report.Tests))
	if len(report.Tests) == 0 {
		summary = "Visible tests: " + display.Clip(report.Problem, 1500)
	} else if len(failures) > 0 {
		summary += fmt.Sprintf(" One that fails, in %s: %s\n%s", failures[0].File, failures[0].Name, display.Clip(failures[0].Message, 1500))
	}
	return json.NewEncoder(w).Encode(map[string]any{
		"hookSpecificOutput": map[string]string{"hookEventName": "PostToolUse", "additionalContext": summary},
	})
}
