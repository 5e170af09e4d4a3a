package toolchain

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// State is how one test ended.
type State int

// The states, from the least to the most telling.
const (
	Absent State = iota
	Skipped
	Passed
	Failed
	Expired // out of time, by our limit or by its own
	running
)

// Outcome is what one run of a test binary showed.
type Outcome struct {
	Green    bool   // the binary exited 0
	CutShort string // how it was ended, if it did not end by itself
	Duration time.Duration
	Output   string // the start and the end of what it printed

	// Specs are those of a Ginkgo suite, in the order that they run in, skipped ones too.
	Specs Specs
	Trace

	states   map[string]State
	messages map[string]string
}

// State returns how the named go test or spec ended.
func (o Outcome) State(name string) State {
	if state, ok := o.states[name]; ok {
		return state
	}
	return o.states[goTestName(name)]
}

// Message returns the named spec's failure or reason for skipping, or else the binary's output.
func (o Outcome) Message(name string) string {
	if message := o.messages[name]; message != "" {
		return message
	}
	return o.Output
}

// Failures returns the tests that failed, without those that failed only as a subtest's parent.
func (o Outcome) Failures() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(o.states)) {
		if o.states[name] == Failed {
			names = append(slices.DeleteFunc(names, func(parent string) bool { return strings.HasPrefix(name, parent+"/") }), name)
		}
	}
	return names
}

// AnyExpired reports whether a test ran out of time.
func (o Outcome) AnyExpired() bool {
	return slices.Contains(slices.Collect(maps.Values(o.states)), Expired)
}

// settle decides the tests that started and never reported: they crashed the binary, or were cut short with it.
func (o *Outcome) settle() {
	for name, state := range o.states {
		switch {
		case state != running:
		case o.CutShort != "":
			o.states[name] = Expired
		case o.Green:
			o.states[name] = Skipped
		default:
			o.states[name] = Failed
		}
	}
}

const (
	// frameMark starts the testing package's own lines under -test.v=test2json, so a test's output cannot pass for them.
	frameMark = '\x16'
	keptBytes = 32 << 10
)

var (
	frame       = regexp.MustCompile(`^\s*(?:=== (RUN)|--- (PASS|FAIL|SKIP):) +(\S+)`)
	frameStates = map[string]State{"RUN": running, "PASS": Passed, "FAIL": Failed, "SKIP": Skipped}
	unmark      = strings.NewReplacer("\x0e", "", "\x0f", "", "\r", "")
)

// testLog reads a test binary's output as it comes, in bounded memory: a patched loop may print for ever.
type testLog struct {
	states           map[string]State
	line, head, tail []byte
}

func newTestLog() *testLog { return &testLog{states: map[string]State{}} }

func (l *testLog) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.line = append(l.line, piece...)
		if piece[len(piece)-1] == '\n' {
			l.endLine()
		} else if extra := len(l.line) - keptBytes; extra > 0 {
			l.keep(l.line[:extra])
			l.line = l.line[extra:]
		}
	}
	return len(data), nil
}

func (l *testLog) endLine() {
	text, framed, isFrame := bytes.Cut(l.line, []byte{frameMark})
	l.keep(text)
	if found := frame.FindSubmatch(framed); isFrame && found != nil {
		l.states[string(found[3])] = frameStates[string(found[1])+string(found[2])]
		if string(found[2]) == "FAIL" {
			l.keep(framed)
		}
	}
	l.line = l.line[:0]
}

func (l *testLog) keep(text []byte) {
	room := min(len(text), keptBytes-len(l.head))
	l.head, l.tail = append(l.head, text[:room]...), append(l.tail, text[room:]...)
	if len(l.tail) > 2*keptBytes {
		l.tail = append([]byte("\n...\n"), l.tail[len(l.tail)-keptBytes:]...)
	}
}

func (l *testLog) outcome() Outcome {
	l.endLine()
	output := strings.TrimRight(unmark.Replace(string(l.head)+string(l.tail)), "\n")
	return Outcome{Output: output, states: l.states, messages: map[string]string{}}
}
