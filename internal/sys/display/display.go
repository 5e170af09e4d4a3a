// Package display makes untrusted text, and counts, fit to show to a person.
package display

import (
	"fmt"
	"strings"
	"unicode"
)

// Plain makes text from a page or a repo safe to print on one line of a terminal:
// control and direction characters are shown as escapes.
func Plain(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteByte(' ')
		case unicode.IsControl(r), unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return NoLogCommands(out.String())
}

// NoLogCommands breaks up what GitHub Actions would take for a command anywhere in a line. JSON stays the same document.
func NoLogCommands(text string) string { return strings.ReplaceAll(text, "##[", `##\u005b`) }

// Selector keeps the end of a long path to an element, which says the most.
func Selector(path string) string {
	if steps := strings.Split(path, " > "); len(steps) > 3 && len(path) > 70 {
		path = "… > " + strings.Join(steps[len(steps)-2:], " > ")
	}
	return Clip(path, 160)
}

// Clip shortens text to at most limit characters, and shows that it did.
func Clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Count writes a number with its noun: "1 field", "2 fields".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "ch"):
		return fmt.Sprintf("%d %ses", n, noun)
	case strings.HasSuffix(noun, "ry"):
		return fmt.Sprintf("%d %sies", n, strings.TrimSuffix(noun, "y"))
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Notes writes each note on a line of its own, after an empty line.
func Notes(notes []string) string {
	text := ""
	for _, note := range notes {
		text += "\nNote: " + Plain(note) + "."
	}
	if text == "" {
		return ""
	}
	return text + "\n"
}
