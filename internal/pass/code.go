package pass

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/source/sourcemap"
	"github.com/clonegate/clonegate/internal/traffic"
)

// Code holds the code and data that one side has served, each file read once for all its passes. The zero Code is ready to use.
type Code struct {
	// mu guards files.
	mu    sync.Mutex
	files map[codeKey]func() *source.File
}

type codeKey struct {
	address string
	hash    uint64
}

// Patch has edits for some of a side's files, by their addresses. They apply where a file is as the edits found it.
type Patch map[*source.File][]source.Edit

// With returns a patch that has the edits of both.
func (p Patch) With(more Patch) Patch {
	both := Patch{}
	for _, patch := range []Patch{p, more} {
		for file, edits := range patch {
			both[file] = slices.Concat(both[file], edits)
		}
	}
	return both
}

// servedCode is what one pass has been served.
type servedCode struct {
	shared *Code
	origin string
	patch  Patch

	// mu guards unread.
	mu     sync.Mutex
	unread []response
	// The rest belongs to the pass's own goroutine. blocks and bounds are what the last step added to coverage.
	files          []*source.File
	coverage       source.Coverage
	blocks, bounds []uint64
}

type response struct {
	archive.Entry
	language source.Language
	body     string
}

var languages = map[string]source.Language{"document": source.Markup, "script": source.Script, "stylesheet": source.Style, "fetch": source.Data, "xhr": source.Data}

// addressOf leaves out the origin of the app's own files. Those of its other hosts, such as one for assets, are its own too.
func (s *servedCode) addressOf(rawURL string) string {
	rawURL, _, _ = strings.Cut(rawURL, "#")
	if address, err := url.Parse(rawURL); err == nil && SameSite(rawURL, s.origin) {
		return address.RequestURI()
	}
	return rawURL
}

// serve notes a response, and applies the patch to it.
func (s *servedCode) serve(entry archive.Entry, body []byte) []byte {
	language, isCode := languages[entry.Resource]
	if !isCode || entry.Method != http.MethodGet && language != source.Markup {
		return body
	}
	s.mu.Lock()
	s.unread = append(s.unread, response{entry, language, string(body)})
	s.mu.Unlock()
	for file, edits := range s.patch {
		if file.Address == s.addressOf(entry.URL) && source.NewFile("", language, string(body), nil).Content == file.Content {
			body = []byte(source.Apply(file.Content, edits))
		}
	}
	// A patched file would fail its hash.
	if len(s.patch) > 0 && language == source.Markup {
		body = []byte(strings.ReplaceAll(string(body), " integrity=", " data-integrity="))
	}
	return body
}

// read takes in what has been served since it was last called. It fetches source maps, so it must come before a seal.
func (s *servedCode) read(getMap func(address string, declarer archive.Entry) []byte, runs []source.Run) {
	s.mu.Lock()
	unread := s.unread
	s.unread = nil
	s.mu.Unlock()
	for _, r := range unread {
		address := s.addressOf(r.URL)
		file := s.shared.file(codeKey{address, xxhash.Sum64String(r.body)}, func() *source.File {
			if !strings.HasPrefix(address, "/") || r.language != source.Script && r.language != source.Style {
				return source.NewFile(address, r.language, r.body, nil)
			}
			// Code whose map is missing or broken is read as it was served.
			sourceMap, _ := sourcemap.Load(r.body, r.URL, traffic.DeclaredMap(r.Entry), func(address string) []byte { return getMap(address, r.Entry) })
			return source.NewFile(address, r.language, r.body, sourceMap)
		})
		if !slices.Contains(s.files, file) {
			s.files = append(s.files, file)
		}
	}
	s.blocks, s.bounds = s.coverage.Add(runs, s.find)
}

func (c *Code) file(key codeKey, read func() *source.File) *source.File {
	c.mu.Lock()
	if c.files == nil {
		c.files = map[codeKey]func() *source.File{}
	}
	if c.files[key] == nil {
		c.files[key] = sync.OnceValue(read)
	}
	get := c.files[key]
	c.mu.Unlock()
	return get()
}

// find returns the file that was last served at a URL.
func (s *servedCode) find(rawURL string) *source.File {
	address := s.addressOf(rawURL)
	for _, file := range slices.Backward(s.files) {
		if file.Address == address && file.Language != source.Data {
			return file
		}
	}
	return nil
}
