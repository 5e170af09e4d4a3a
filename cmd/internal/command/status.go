package command

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"
)

// statusLine keeps one line of progress on a terminal, and is silent anywhere else.
type statusLine struct {
	mu       sync.Mutex
	terminal *os.File
	showing  bool
}

func newStatusLine(stderr io.Writer) *statusLine {
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &statusLine{terminal: file}
	}
	return &statusLine{}
}

func (s *statusLine) show(message string) {
	if s.terminal == nil {
		return
	}
	text := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, message))
	if width, _, err := term.GetSize(int(s.terminal.Fd())); err == nil && width > 1 && len(text) >= width {
		text = text[:width-1]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintf(s.terminal, "\r\x1b[K%s", string(text))
	s.showing = true
}

func (s *statusLine) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.showing {
		fmt.Fprint(s.terminal, "\r\x1b[K")
		s.showing = false
	}
}

// before returns a writer that takes the progress line away before anything is printed.
func (s *statusLine) before(w io.Writer) io.Writer {
	if s.terminal == nil {
		return w
	}
	return clearingWriter{s, w}
}

type clearingWriter struct {
	line *statusLine
	to   io.Writer
}

func (w clearingWriter) Write(p []byte) (int, error) {
	w.line.clear()
	return w.to.Write(p)
}
