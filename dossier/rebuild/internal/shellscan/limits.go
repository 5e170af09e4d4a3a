package shellscan

import (
	"errors"
	"fmt"
)

const (
	maxSteps     = 50_000
	maxDepth     = 240
	maxBrackets  = 2000
	maxBytes     = 64 << 20
	maxFileBytes = 1 << 20
	maxDirs      = 24
	maxLinks     = 40
	// commandDepth is what a command that runs another adds to the depth; a statement adds 1.
	commandDepth = 10
)

var (
	errTooLong  = fmt.Errorf("it has over %d statements or writes; split it up", maxSteps)
	errTooDeep  = errors.New("it is too deeply nested to follow; split it up")
	errTooLarge = fmt.Errorf("it expands to over %d MiB of text; split it up", maxBytes>>20)
)

// parsable refuses nesting that would exhaust the parser's stack.
func parsable(source string) error {
	open := 0
	for i := range len(source) {
		switch source[i] {
		case '(', '{':
			if open++; open > maxBrackets {
				return errTooDeep
			}
		case ')', '}':
			open = max(0, open-1)
		}
	}
	return nil
}

// counted returns text while the budget lasts, since a few words of shell can double a string without end.
func (s *scan) counted(text string) string {
	if s.bytes += len(text); s.bytes > maxBytes {
		s.err = errTooLarge
		return Unknown
	}
	return text
}
