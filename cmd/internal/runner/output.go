package runner

import (
	"bytes"
	"regexp"
	"strings"
)

const (
	keptBytes    = 16 << 10
	maxLineBytes = 1 << 20
)

// lineWriter hands each whole line to a function, and a very long one in pieces.
type lineWriter struct {
	each    func(line string)
	pending []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if w.pending = append(w.pending, piece...); piece[len(piece)-1] == '\n' || len(w.pending) > maxLineBytes {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 {
		w.each(string(w.pending))
		w.pending = w.pending[:0]
	}
}

// excerpt keeps the start and the end of some output: a panic's cause is at the one, and a failed assertion at the other.
type excerpt struct {
	head, tail []byte
	cut        bool
}

var colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func (e *excerpt) add(line string) {
	line = colour.ReplaceAllString(line, "")
	if len(e.tail) == 0 && len(e.head)+len(line) <= keptBytes {
		e.head = append(e.head, line...)
		return
	}
	if e.tail = append(e.tail, line...); len(e.tail) > 2*keptBytes {
		e.tail, e.cut = bytes.Clone(e.tail[len(e.tail)-keptBytes:]), true
	}
}

func (e *excerpt) String() string {
	gap := ""
	if e.cut {
		gap = "…\n"
	}
	return strings.ToValidUTF8(strings.Trim(string(e.head)+gap+string(e.tail), "\n"), "")
}

// crashIn gives the first line of a panic or a fatal error that follows the line with which a run ends in good order.
// One before that line was only printed.
func crashIn(output string, end *regexp.Regexp) string {
	if found := end.FindAllStringIndex(output, -1); found != nil {
		output = output[found[len(found)-1][1]:]
	}
	return crashLine.FindString(output)
}

var (
	testsEndLine = regexp.MustCompile(`(?m)^(PASS|FAIL)$`)
	crashLine    = regexp.MustCompile(`(?m)^(panic: |fatal error: ).*`)
	// These read a Ginkgo suite that does not import gatetest, and so leaves no record.
	ranNoSpecLine = regexp.MustCompile(`(?m)^Ran 0 of \d+ Specs? in `)
	cutShortLine  = regexp.MustCompile(`(?m)^  \[(PANICKED!|TIMEDOUT|INTERRUPTED|ABORTED)\] |^FAIL! - (Suite Timeout|Interrupted)`)
)
