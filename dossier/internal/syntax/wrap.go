package syntax

import (
	"bytes"
	"cmp"
	"slices"
)

// Wrap is text to put around a stretch of a file. Stretches may nest, and may be empty.
type Wrap struct {
	Start, End    int
	Before, After string
}

// StartsStatement reports whether a parenthesis before n could run into the line above.
func (n *Node) StartsStatement() bool {
	statement := n.Enclosing("expression_statement")
	return statement != nil && statement.Start == n.Start
}

// Wrapped returns the file's source with the wraps in it and type checks off, and whether that parses.
func (f *File) Wrapped(wraps []Wrap) ([]byte, bool) {
	var out []byte
	if !bytes.HasPrefix(f.Source, []byte("#!")) {
		out = []byte("// @ts-nocheck\n")
	}
	var open []Wrap
	at := 0
	insert := func(to int, text string) {
		out, at = append(append(out, f.Source[at:to]...), text...), to
	}
	wraps = slices.SortedStableFunc(slices.Values(wraps), func(a, b Wrap) int {
		return cmp.Or(a.Start-b.Start, min(a.End-a.Start, 1)-min(b.End-b.Start, 1), b.End-a.End)
	})
	for _, wrap := range append(wraps, Wrap{Start: len(f.Source)}) {
		for ; len(open) > 0 && open[len(open)-1].End <= wrap.Start; open = open[:len(open)-1] {
			insert(open[len(open)-1].End, open[len(open)-1].After)
		}
		insert(wrap.Start, wrap.Before)
		open = append(open, wrap)
	}
	parsed, err := Parse(f.Path, out)
	return out, err == nil && parsed.ErrorLine == 0
}
