// Package textfile reads text as editors and shells save it: with a byte order mark, or as PowerShell's UTF-16.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// NewReader gives UTF-8 with no byte order mark. Text that has none passes unchanged.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Decode is NewReader for text in memory.
func Decode(data []byte) []byte {
	// These decoders replace what is malformed, and so cannot fail.
	text, _, _ := transform.Bytes(decoder(), data)
	return text
}

// Read decodes a file, and refuses one of more than limit bytes without reading the rest.
func Read(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; check the path", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(NewReader(file), int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; check that it is the right file", path, limit>>20)
	}
	return text, err
}
