package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// ErrNoParser is what Parse returns in a build without cgo.
var ErrNoParser = errors.New("this build of clonegate cannot read JavaScript, because it was made without cgo; " +
	"install a C compiler and build it again with CGO_ENABLED=1")

// Extensions are those of the files that Parse reads, in the order that an import tries them.
var Extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"}

// maxDepth keeps every recursive reader of a tree within its stack.
const maxDepth = 2000

// Supports reports whether name is that of a JavaScript or TypeScript file.
func Supports(name string) bool { return slices.Contains(Extensions, strings.ToLower(path.Ext(name))) }

// Parse reads source, choosing the grammar by name's extension. Broken syntax is not an error:
// see File.ErrorLine. It may be called from several goroutines.
func Parse(name string, source []byte) (*File, error) {
	// Only these may hold <T>x, which JSX would read as a tag.
	jsx := !slices.Contains([]string{".ts", ".mts", ".cts"}, strings.ToLower(path.Ext(name)))
	file, err := parseAs(name, source, source, jsx)
	if err != nil || file.ErrorLine == 0 {
		return file, err
	}
	if eased := ease(source); !bytes.Equal(eased, source) {
		if again, err := parseAs(name, source, eased, jsx); err == nil && (again.ErrorLine == 0 || again.ErrorLine > file.ErrorLine) {
			return again, nil
		}
	}
	return file, nil
}

func parseAs(name string, source, text []byte, jsx bool) (*File, error) {
	file := &File{Path: name, Source: source, lineStarts: []int{0}}
	for i, b := range source {
		if b == '\n' {
			file.lineStarts = append(file.lineStarts, i+1)
		}
	}
	if err := build(file, text, jsx); err != nil {
		if errors.Is(err, ErrNoParser) {
			return nil, err
		}
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return file, nil
}

var (
	ampersands = regexp.MustCompile(`&+=?`)
	// Valid syntax that is newer than the grammar, and means nothing at run time.
	importAttributes = regexp.MustCompile(`['"]([ \t]+(?:assert|with)[ \t]*\{[^{}\n]*\})`)
	exportTypeStar   = regexp.MustCompile(`\bexport[ \t]+(type)[ \t]+\*`)
)

// ease rewrites, byte for byte, valid source that the grammar trips on. A lone & in JSX text
// becomes |, which is as good as & wherever else it stands.
func ease(source []byte) []byte {
	eased := bytes.Clone(source)
	for _, at := range ampersands.FindAllIndex(source, -1) {
		if at[1]-at[0] == 1 {
			eased[at[0]] = '|'
		}
	}
	for _, pattern := range []*regexp.Regexp{importAttributes, exportTypeStar} {
		for _, at := range pattern.FindAllSubmatchIndex(source, -1) {
			copy(eased[at[2]:at[3]], bytes.Repeat([]byte{' '}, at[3]-at[2]))
		}
	}
	return eased
}
