// Package served reads the files of an archive as code: positions, excerpts, inline blocks and source maps.
package served

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/source/sourcemap"
)

// MaxFileBytes is the largest file or source map that is read.
const MaxFileBytes = 64 << 20

const maxRedirects = 10

// Kind is what the browser took a file for.
type Kind int

// The kinds of file.
const (
	Other Kind = iota
	Script
	Style
	Document
	Image
)

// Files is the files of one archive. They are read when they are first wanted.
type Files struct {
	archive *archive.Archive
	rules   redact.Rules
	entries map[string]*archive.Entry
	read    map[*archive.Entry]*File
}

// File is one response.
type File struct {
	*source.Text
	URL  string
	Kind Kind

	files     *Files
	headerMap string
	tags      []Tag
	maps      map[int]mapOutcome
}

type mapOutcome struct {
	sourceMap *sourcemap.Map
	err       error
}

// Open indexes an archive's entries.
func Open(a *archive.Archive) *Files {
	f := &Files{archive: a, entries: map[string]*archive.Entry{}, read: map[*archive.Entry]*File{}}
	f.rules.VolatileQueryKeys = a.Normalization.VolatileQueryKeys
	for i := range a.Entries {
		entry := &a.Entries[i]
		key := f.key(entry.URL)
		if known := f.entries[key]; entry.Method == http.MethodGet && entry.Outcome == archive.Answered && (known == nil || known.Status != http.StatusOK) {
			f.entries[key] = entry
		}
	}
	return f
}

func (f *Files) key(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return f.rules.Key(http.MethodGet, address)
}

func header(entry *archive.Entry, name string) string {
	for _, h := range entry.Headers {
		if strings.EqualFold(h.Name, name) {
			return h.Value
		}
	}
	return ""
}

func resolve(base, reference string) string {
	parsed, err := url.Parse(base)
	if err == nil {
		parsed, err = parsed.Parse(reference)
	}
	if err != nil {
		return reference
	}
	return parsed.String()
}

// Get returns the file that a request for address ended on, or nil if the archive has none.
func (f *Files) Get(address string) *File {
	entry := f.entries[f.key(address)]
	for hops := 0; entry != nil && entry.Status/100 == 3 && hops < maxRedirects; hops++ {
		entry = f.entries[f.key(resolve(entry.URL, header(entry, "Location")))]
	}
	if entry == nil || entry.Status/100 != 2 || entry.Encoded || entry.Body.Size > MaxFileBytes {
		return nil
	}
	file, isRead := f.read[entry]
	if !isRead {
		file = f.load(entry)
		f.read[entry] = file
	}
	return file
}

func (f *Files) load(entry *archive.Entry) *File {
	body, err := f.archive.OpenBody(entry.Body)
	if err != nil {
		return nil
	}
	defer body.Close()
	content, err := io.ReadAll(body)
	if err != nil {
		return nil
	}
	index := source.NewText
	if kindOf(entry) == Script {
		index = source.NewScript
	}
	file := &File{Text: index(string(content)), URL: entry.URL, Kind: kindOf(entry), files: f, maps: map[int]mapOutcome{}}
	if file.headerMap = header(entry, "SourceMap"); file.headerMap == "" {
		file.headerMap = header(entry, "X-SourceMap")
	}
	return file
}

func kindOf(entry *archive.Entry) Kind {
	switch mediaType := strings.ToLower(header(entry, "Content-Type")); {
	case entry.Resource == "image" && (strings.Contains(mediaType, "svg") || strings.Contains(mediaType, "gif")):
		return Image
	case entry.Resource == "script", strings.Contains(mediaType, "script"):
		return Script
	case entry.Resource == "stylesheet", strings.Contains(mediaType, "css"):
		return Style
	case entry.Resource == "document", strings.Contains(mediaType, "html"), strings.Contains(mediaType, "svg"):
		return Document
	}
	return Other
}

// All returns the files of a kind, in the order in which they were asked for.
func (f *Files) All(kind Kind) (files []*File) {
	for i := range f.archive.Entries {
		entry := &f.archive.Entries[i]
		if entry.Status/100 == 2 && kindOf(entry) == kind && f.entries[f.key(entry.URL)] == entry {
			if file := f.Get(entry.URL); file != nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// Why a position has no original.
var (
	ErrNoMap    = errors.New("the file declares no source map")
	ErrAbsent   = errors.New("is not in the archive")
	ErrBroken   = errors.New("is broken")
	ErrUnmapped = errors.New("the source map has no entry for this position")
)

// Original resolves a position through the source map of the file, or of the inline block that holds it.
func (f *File) Original(line, column int) (sourcemap.Position, error) {
	start, end := 0, len(f.Content)
	if f.Kind == Document {
		offset, _ := f.Offset(line, column)
		block, ok := f.blockAt(offset)
		if !ok {
			return sourcemap.Position{}, ErrNoMap
		}
		start, end = block.End, block.TextEnd
		firstLine, firstColumn := f.Position(start)
		if line -= firstLine; line == 0 {
			column -= firstColumn
		}
	}
	m, err := f.mapOf(start, end)
	if err != nil {
		return sourcemap.Position{}, err
	}
	position, ok := m.Find(line, column)
	if !ok {
		return position, ErrUnmapped
	}
	return position, nil
}

// Map returns the source map of a script or style sheet, or nil.
func (f *File) Map() *sourcemap.Map {
	if f.Kind == Document {
		return nil
	}
	m, _ := f.mapOf(0, len(f.Content))
	return m
}

func (f *File) mapOf(start, end int) (*sourcemap.Map, error) {
	outcome, known := f.maps[start]
	if !known {
		reference := f.headerMap
		if reference == "" || f.Kind == Document {
			reference = mapReference(f.Content[start:end])
		}
		outcome.sourceMap, outcome.err = f.readMap(reference)
		f.maps[start] = outcome
	}
	return outcome.sourceMap, outcome.err
}

// mapComment matches the comment only at the end of the code, and so not inside a string.
var mapComment = regexp.MustCompile(`^/[/*][#@][ \t]*sourceMappingURL=([^\s*]+)\s*(\*/)?(\s*//.*|\s*/\*(?s:.*?)\*/)*\s*$`)

func mapReference(code string) string {
	at := strings.LastIndex(code, "sourceMappingURL=")
	if at < 0 {
		return ""
	}
	if match := mapComment.FindStringSubmatch(code[max(0, strings.LastIndex(code[:at], "//"), strings.LastIndex(code[:at], "/*")):]); match != nil &&
		!strings.ContainsAny(match[1][len(match[1])-1:], "\"'`;)") {
		return match[1]
	}
	return ""
}

func (f *File) readMap(reference string) (*sourcemap.Map, error) {
	if reference == "" {
		return nil, ErrNoMap
	}
	name, base := "the inline source map of "+f.URL, f.URL
	var data []byte
	var err error
	if strings.HasPrefix(reference, "data:") {
		data, err = decodeDataURL(reference)
	} else {
		address := resolve(f.URL, reference)
		name = "the source map " + redact.URL(address)
		file := f.files.Get(address)
		if file == nil {
			return nil, fmt.Errorf("%s %w, or is over %d MiB", name, ErrAbsent, MaxFileBytes>>20)
		}
		data, base = []byte(file.Content), file.URL
	}
	var m *sourcemap.Map
	if err == nil {
		m, err = sourcemap.Parse(data, base)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %w: %w", name, ErrBroken, err)
	}
	return m, nil
}

func decodeDataURL(address string) ([]byte, error) {
	kind, payload, _ := strings.Cut(address, ",")
	payload, err := url.PathUnescape(payload)
	if err != nil || !strings.HasSuffix(kind, ";base64") {
		return []byte(payload), err
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
}
