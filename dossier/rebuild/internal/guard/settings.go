package guard

import "strings"

const guardedTools = "Edit|Write|MultiEdit|NotebookEdit|Bash"

// Settings returns the content of .claude/settings.json. The hooks run program, or the
// clonegate on PATH once the package has moved to a machine without it.
func Settings(program string) map[string]any {
	hook := func(name string, seconds int) []any {
		// Any failure becomes exit 2, because Claude Code lets a call through on 1 or 127.
		command := `c='` + strings.ReplaceAll(program, `'`, `'\''`) + `'; [ -x "$c" ] || c=clonegate; ` +
			`"$c" dossier hook ` + name + ` --project "${CLAUDE_PROJECT_DIR:-.}" || exit 2`
		return []any{map[string]any{
			"matcher": guardedTools,
			"hooks":   []any{map[string]any{"type": "command", "command": command, "timeout": seconds}},
		}}
	}
	return map[string]any{
		"hooks": map[string]any{
			"PreToolUse":  hook("guard", 60),
			"PostToolUse": hook("after", int(testTimeout.Seconds())+60),
		},
		"permissions": map[string]any{"deny": []string{"Read(./" + HeldOutDir + "/**)"}},
	}
}
