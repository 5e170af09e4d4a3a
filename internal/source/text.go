package source

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

const (
	excerptLength = 160
	// excerptLead is how much of a long line is shown before the position.
	excerptLead = 40
)

// Text is a file's content, addressed as browsers and source maps do: lines and UTF-16 columns, from 0.
type Text struct {
	Content string
	starts  []int
}

// NewText indexes content, which loses its byte order mark.
func NewText(content string) *Text {
	t := &Text{Content: string(textfile.Decode([]byte(content))), starts: []int{0}}
	for i := range len(t.Content) {
		if c := t.Content[i]; c == '\n' || c == '\r' && !strings.HasPrefix(t.Content[i+1:], "\n") {
			t.starts = append(t.starts, i+1)
		}
	}
	return t
}

// NewScript is NewText for JavaScript, where U+2028 and U+2029 end a line too.
func NewScript(content string) *Text {
	t := NewText(content)
	for i, c := range t.Content {
		if c == '\u2028' || c == '\u2029' {
			t.starts = append(t.starts, i+utf8.RuneLen(c))
		}
	}
	sort.Ints(t.starts)
	return t
}

func (t *Text) line(n int) string {
	if n+1 < len(t.starts) {
		return strings.TrimRight(t.Content[t.starts[n]:t.starts[n+1]], "\r\n\u2028\u2029")
	}
	return t.Content[t.starts[n]:]
}

// Offset returns the byte offset of a position. It is false if there is no such line.
func (t *Text) Offset(line, column int) (int, bool) {
	if line < 0 || line >= len(t.starts) {
		return 0, false
	}
	text := t.line(line)
	for i, r := range text {
		if column <= 0 {
			return t.starts[line] + i, true
		}
		column -= utf16.RuneLen(r)
	}
	return t.starts[line] + len(text), true
}

// Position returns the line and column of a byte offset.
func (t *Text) Position(offset int) (line, column int) {
	line = sort.SearchInts(t.starts, offset+1) - 1
	for _, r := range t.Content[t.starts[line]:offset] {
		column += utf16.RuneLen(r)
	}
	return line, column
}

// Excerpt returns a position's line, or the part around the position if the line is long.
func (t *Text) Excerpt(line, column int) string {
	offset, ok := t.Offset(line, column)
	if !ok {
		return ""
	}
	text := t.line(line)
	if trimmed := strings.TrimSpace(text); len(trimmed) <= excerptLength {
		return strings.ToValidUTF8(trimmed, string(utf8.RuneError))
	}
	from := max(0, offset-t.starts[line]-excerptLead)
	to := min(len(text), from+excerptLength)
	excerpt := strings.TrimSpace(strings.ToValidUTF8(text[from:to], ""))
	if strings.TrimSpace(text[:from]) != "" {
		excerpt = "…" + excerpt
	}
	if to < len(text) {
		excerpt += "…"
	}
	return excerpt
}
