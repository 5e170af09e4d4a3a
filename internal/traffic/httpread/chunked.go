package httpread

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const maxChunkLine = 16 << 10

// Dechunk reads a chunked body. A line may end in a bare line feed, and extensions and trailers are ignored.
func Dechunk(r *bufio.Reader) io.Reader { return &chunks{from: r} }

type chunks struct {
	from    *bufio.Reader
	current *exactly
	err     error
}

func (c *chunks) Read(p []byte) (int, error) {
	if c.err == nil && (c.current == nil || c.current.left == 0) {
		c.err = c.next()
	}
	if c.err != nil {
		return 0, c.err
	}
	return c.current.Read(p)
}

// next moves to the next chunk, and returns io.EOF after the last.
func (c *chunks) next() error {
	if c.current != nil {
		if rest, err := c.line(); err != nil {
			return err
		} else if rest != "" {
			return &MalformedError{"a chunk is longer than it says"}
		}
	}
	line, err := c.line()
	if err != nil {
		return err
	}
	digits, _, _ := strings.Cut(line, ";")
	size, err := strconv.ParseUint(strings.TrimRight(digits, " "), 16, 63)
	if err != nil {
		return &MalformedError{fmt.Sprintf("%.20q is not the size of a chunk", line)}
	}
	c.current = &exactly{c.from, int64(size)}
	if size > 0 {
		return nil
	}
	for line != "" {
		if line, err = c.line(); err != nil {
			return err
		}
	}
	return io.EOF
}

func (c *chunks) line() (string, error) {
	var line []byte
	for len(line) <= maxChunkLine {
		part, err := c.from.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case err == nil:
			return strings.TrimSuffix(string(line[:len(line)-1]), "\r"), nil
		case errors.Is(err, io.EOF):
			return "", io.ErrUnexpectedEOF
		case !errors.Is(err, bufio.ErrBufferFull):
			return "", err
		}
	}
	return "", &MalformedError{"a line between its chunks is over 16 KiB"}
}
