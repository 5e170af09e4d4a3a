// Package sourcemap reads source maps (ECMA-426), indexed ones included.
//
// A position with no mapping on its own line has no answer: the nearest line's would be a guess.
package sourcemap

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"sort"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

// Map is a parsed source map.
type Map struct {
	Sources []*Source
	// segments are sorted by generated position.
	segments []segment
}

// Source is one original file.
type Source struct {
	// Name is the file's name as the map gives it, after sourceRoot. URL is that name resolved against the map's address.
	Name, URL string
	// Content is nil if the map does not hold the text.
	Content *string
	// Ignored is true for a file on the ignoreList, which marks third-party code.
	Ignored bool
}

// Position is a place in an original file. Lines and columns count from 0.
type Position struct {
	*Source
	Line, Column int
}

// segment has source -1 where generated code has no original.
type segment struct{ line, column, source, sourceLine, sourceColumn int32 }

type document struct {
	Version        int
	SourceRoot     string
	Sources        []string
	SourcesContent []*string
	Mappings       *string
	IgnoreList     []int
	OldIgnoreList  []int `json:"x_google_ignoreList"`
	Sections       []struct {
		Offset struct{ Line, Column int32 }
		Map    *document
	}
}

// Parse reads the map that was served at address.
func Parse(data []byte, address string) (*Map, error) {
	data = textfile.Decode(data)
	// A server may put this line first, so that the map cannot be run as a script.
	if bytes.HasPrefix(data, []byte(")]}")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, errors.New("it is not a source map's JSON")
	}
	m := &Map{}
	if err := m.add(&doc, address, 0, 0); err != nil {
		return nil, err
	}
	slices.SortStableFunc(m.segments, func(a, b segment) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column)) })
	return m, nil
}

func (m *Map) add(doc *document, address string, line, column int32) error {
	if doc.Version != 3 {
		return fmt.Errorf("it has version %d, not 3", doc.Version)
	}
	for _, section := range doc.Sections {
		if section.Map == nil || section.Offset.Line < 0 || section.Offset.Column < 0 {
			return errors.New("a section has no map of its own, or a negative offset")
		}
		startLine, startColumn := line+section.Offset.Line, section.Offset.Column
		if section.Offset.Line == 0 {
			startColumn += column
		}
		// The section before ends here, even if this one's first mapping comes later.
		m.segments = append(m.segments, segment{line: startLine, column: startColumn, source: -1})
		if err := m.add(section.Map, address, startLine, startColumn); err != nil {
			return err
		}
	}
	if doc.Sections != nil {
		return nil
	}
	if doc.Mappings == nil {
		return errors.New("it has no mappings")
	}
	first := len(m.Sources)
	for i, name := range doc.Sources {
		source := newSource(name, doc.SourceRoot, address)
		if i < len(doc.SourcesContent) {
			source.Content = doc.SourcesContent[i]
		}
		m.Sources = append(m.Sources, source)
	}
	for _, i := range slices.Concat(doc.IgnoreList, doc.OldIgnoreList) {
		if i >= 0 && i < len(doc.Sources) {
			m.Sources[first+i].Ignored = true
		}
	}
	return m.decode(*doc.Mappings, first, line, column)
}

func newSource(name, root, address string) *Source {
	if own, err := url.Parse(name); root != "" && name != "" && (err != nil || !own.IsAbs()) {
		name = strings.TrimSuffix(root, "/") + "/" + strings.TrimPrefix(name, "/")
	}
	source := &Source{Name: name, URL: name}
	if base, err := url.Parse(address); err == nil {
		if resolved, err := base.Parse(name); err == nil {
			source.URL = resolved.String()
		}
	}
	return source
}

func (m *Map) decode(mappings string, firstSource int, line, firstColumn int32) error {
	// The generated column, the source, its line and its column, each relative to the one before.
	at := [4]int64{int64(firstColumn)}
	for row := range strings.SplitSeq(mappings, ";") {
		for text := range strings.SplitSeq(row, ",") {
			if text == "" {
				continue
			}
			fields, n, err := decodeSegment(text)
			if err != nil {
				return err
			}
			for i := range min(n, len(at)) {
				if at[i] += fields[i]; at[i] < 0 || at[i] >= math.MaxInt32 {
					return errors.New("a mapping is out of range")
				}
			}
			s := segment{line, int32(at[0]), -1, int32(at[2]), int32(at[3])}
			if n > 1 {
				if at[1] >= int64(len(m.Sources)-firstSource) {
					return errors.New("a mapping names a source that the map does not list")
				}
				s.source = int32(firstSource) + int32(at[1])
			}
			m.segments = append(m.segments, s)
		}
		line, at[0] = line+1, 0
	}
	return nil
}

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

var errMappings = errors.New("its mappings are malformed")

// decodeSegment reads one, four or five base64 numbers of variable length.
func decodeSegment(text string) (fields [5]int64, n int, err error) {
	var value int64
	shift := 0
	for i := range len(text) {
		digit := strings.IndexByte(alphabet, text[i])
		if digit < 0 || shift > 30 || n == len(fields) {
			return fields, 0, errMappings
		}
		value |= int64(digit&31) << shift
		if shift += 5; digit&32 != 0 {
			continue
		}
		if fields[n] = value >> 1; value&1 != 0 {
			fields[n] = -fields[n]
		}
		n, value, shift = n+1, 0, 0
	}
	if shift != 0 || n == 2 || n == 3 {
		return fields, 0, errMappings
	}
	return fields, n, nil
}

// Find returns the original of a generated position, which counts from 0 in UTF-16 units.
func (m *Map) Find(line, column int) (Position, bool) {
	after := sort.Search(len(m.segments), func(i int) bool {
		s := m.segments[i]
		return int(s.line) > line || int(s.line) == line && int(s.column) > column
	})
	if after == 0 {
		return Position{}, false
	}
	s := m.segments[after-1]
	if int(s.line) != line || s.source < 0 || m.Sources[s.source].Name == "" {
		return Position{}, false
	}
	return Position{m.Sources[s.source], int(s.sourceLine), int(s.sourceColumn)}, true
}
