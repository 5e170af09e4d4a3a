package mcp

import (
	"bytes"
	"fmt"
	"io"
)

const maxLineBytes = 16 << 20

// boundedLines fails on a line that is too long, since the protocol's reader would gather it whole.
type boundedLines struct {
	from io.Reader
	// unended is the length of the line so far.
	unended int
}

func (r *boundedLines) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	r.unended += n
	if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
		r.unended = n - end - 1
	}
	if r.unended > maxLineBytes {
		return 0, fmt.Errorf("a message is larger than the limit of %d MiB; send one JSON-RPC message a line", maxLineBytes>>20)
	}
	return n, err
}
