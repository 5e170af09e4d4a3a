package facts

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
)

const (
	// maxFacts bounds what one checkpoint lists of lasting facts, and of passing ones. The rest are compared as one.
	maxFacts = 2000
	// maxNoteBytes bounds the memory that a page's notes take. Later values are kept as their hashes.
	maxNoteBytes = 64 << 20
	// maxFiles is how many icons and manifests are fetched for one page.
	maxFiles = 24
)

// note is what the page's script sends. See notes.js.
type note struct {
	// ID names a lasting note. One without counts for the next checkpoint only.
	ID   string
	Drop bool

	Kind, Target, Property, Value, Form string
	Address                             string
	NowMs                               int64

	// attributes are a cookie's, and facts are made when they are first needed.
	attributes string
	facts      []evidence.Fact
}

// File is what a server has at an address that the head names.
type File struct {
	Status      int
	ContentType string
	Body        []byte
}

// Fetch returns a file of the page's own origin, and is false if it cannot be had.
type Fetch func(address string) (File, bool)

// Store keeps a page's notes between checkpoints.
type Store struct {
	origin origin
	// saved has the values that a saved sign-in gave, by kind and target.
	saved map[[2]string]string
	// These belong to the goroutine that calls Take.
	fetch   Fetch
	files   map[string]*File
	lasting []evidence.Fact

	// mu guards the rest.
	mu      sync.Mutex
	notes   map[string]*note
	passing []*note
	changed bool
	bytes   int
}

// NewStore returns an empty store for the page at an address.
func NewStore(page string) *Store {
	return &Store{origin: originOf(page), saved: map[[2]string]string{}, files: map[string]*File{}, notes: map[string]*note{}, changed: true}
}

// SavedItem says that the page starts with an item of local storage. An archive keeps none, so what becomes of it is compared only between live pages.
func (s *Store) SavedItem(name, value string) {
	s.saved[[2]string{Storage, "localStorage " + name}] = value
}

// SavedCookie is SavedItem for a cookie.
func (s *Store) SavedCookie(name, value string) { s.saved[[2]string{Cookie, cookieName(name)}] = value }

// Add takes one note, as JSON. It is safe beside Take, and does little, since most values are replaced before a checkpoint.
func (s *Store) Add(text string) {
	n := &note{}
	if json.Unmarshal([]byte(text), n) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if n.Form == "cookie" {
		c := parseCookie(n.Value, n.Address, time.UnixMilli(n.NowMs))
		n.ID, n.Target, n.Value, n.attributes = "cookie "+c.id, c.name, c.value, c.attributes
		// Libraries set a cookie and delete it to learn whether they can.
		n.Drop = c.deleted && s.notes[n.ID] != nil && s.notes[n.ID].attributes != deleted
		if c.deleted {
			n.attributes = deleted
		}
	}
	s.forget(n.ID)
	if n.Drop && strings.HasSuffix(n.ID, "\n") {
		for id := range s.notes {
			if strings.HasPrefix(id, n.ID) {
				s.forget(id)
			}
		}
	}
	if n.Drop {
		return
	}
	if s.bytes+len(n.Value) > maxNoteBytes {
		n.Value = fmt.Sprintf("%d bytes, #%.4x", len(n.Value), sha256.Sum256([]byte(n.Value)))
	}
	s.bytes += len(n.Value)
	if n.ID == "" {
		s.passing = append(s.passing, n)
	} else {
		s.notes[n.ID], s.changed = n, true
	}
}

func (s *Store) forget(id string) {
	if n := s.notes[id]; n != nil {
		s.bytes, s.changed = s.bytes-len(n.Value), true
		delete(s.notes, id)
	}
}

// Take returns the facts of a checkpoint. While nothing changes, checkpoints share them.
func (s *Store) Take(fetch Fetch) []evidence.Fact {
	s.fetch = fetch
	s.mu.Lock()
	changed := s.changed
	var lasting []*note
	if changed {
		for _, id := range slices.Sorted(maps.Keys(s.notes)) {
			lasting = append(lasting, s.notes[id])
		}
	}
	s.changed = false
	s.mu.Unlock()

	if changed {
		all := s.expand(lasting)
		for name := range s.saved {
			all = append(all, premise(name[0], name[1], "saved"))
		}
		s.lasting = slices.Clip(bounded(sorted(all)))
	}
	return append(s.lasting, s.TakePassing()...)
}

// TakePassing returns only what has happened since the last checkpoint, such as a copy or a sound.
func (s *Store) TakePassing() []evidence.Fact {
	s.mu.Lock()
	passing := s.passing
	for _, n := range passing {
		s.bytes -= len(n.Value)
	}
	s.passing = nil
	s.mu.Unlock()
	return slices.Clip(bounded(s.expand(passing)))
}

func (s *Store) expand(notes []*note) (all []evidence.Fact) {
	for _, n := range notes {
		if n.facts == nil {
			n.facts = s.origin.leftOutOf(s.factsOf(n))
		}
		all = append(all, n.facts...)
	}
	return all
}

func (s *Store) factsOf(n *note) []evidence.Fact {
	fact := newFact(n.Kind, n.Target, n.Property, n.Value)
	// Each side may have its own sign-in.
	if value, isSaved := s.saved[[2]string{n.Kind, n.Target}]; isSaved && value == n.Value {
		fact.Value = "as in the saved sign-in"
	}
	switch n.Form {
	case "text":
		return flattenedText(fact)
	case "json":
		return flattened(fact)
	case "policy":
		return policyFacts(fact)
	case "cookie":
		if n.attributes == deleted {
			return []evidence.Fact{newFact(Cookie, n.Target, "attributes", deleted)}
		}
		return append(flattenedText(fact), newFact(Cookie, n.Target, "attributes", n.attributes))
	case "file", "manifest":
		return s.fileFacts(fact, n.Form == "manifest")
	}
	return []evidence.Fact{fact}
}

// fileFacts puts a file's content in place of its address. Another site's file is known by its address.
func (s *Store) fileFacts(fact evidence.Fact, isManifest bool) []evidence.Fact {
	address := fact.Value
	if !strings.HasPrefix(s.origin.leftOut(address), "/") && !strings.HasPrefix(address, "data:") {
		return []evidence.Fact{fact}
	}
	file := s.file(address)
	switch {
	case file == nil || file.Status/100 == 3:
		fact.Value = "a file that was not fetched"
		return []evidence.Fact{fact, Unknown(fact.Kind, fact.Target)}
	case file.Status >= http.StatusBadRequest || strings.Contains(file.ContentType, "html"):
		// Many servers answer with the app's page for whatever they lack.
		fact.Value = "a missing file"
	case isManifest && json.Valid(file.Body):
		fact.Value = string(file.Body)
		return s.withPictures(flattened(fact), address)
	default:
		fact.Value = describeFile(archive.Body{Size: int64(len(file.Body)), SHA256: fmt.Sprintf("%x", sha256.Sum256(file.Body))})
	}
	return []evidence.Fact{fact}
}

// withPictures names the pictures in a manifest by their content too.
func (s *Store) withPictures(manifest []evidence.Fact, address string) (all []evidence.Fact) {
	for _, fact := range manifest {
		if strings.HasSuffix(fact.Property, "].src") {
			fact.Value = resolve(address, fact.Value)
			all = append(all, s.fileFacts(fact, false)...)
		} else {
			all = append(all, fact)
		}
	}
	return all
}

func (s *Store) file(address string) *File {
	if strings.HasPrefix(address, "data:") {
		return decodeDataAddress(address)
	}
	if _, tried := s.files[address]; !tried && s.fetch != nil && len(s.files) < maxFiles {
		s.files[address] = nil
		if file, found := s.fetch(address); found {
			s.files[address] = &file
		}
	}
	return s.files[address]
}

// bounded keeps premises, which say whether the rest may be compared.
func bounded(all []evidence.Fact) []evidence.Fact {
	if len(all) <= maxFacts {
		return all
	}
	kept, rest := slices.Clone(all[:maxFacts]), sha256.New()
	for _, fact := range all[maxFacts:] {
		if fact.Premise {
			kept = append(kept, fact)
		} else {
			fmt.Fprintf(rest, "%q\n", []string{fact.Kind, fact.Target, fact.Property, fact.Value})
		}
	}
	return append(kept, newFact(all[maxFacts].Kind, "the rest", "", fmt.Sprintf("%d more values, #%.4x", len(all)-len(kept), rest.Sum(nil))))
}

func resolve(base, reference string) string {
	u, err := url.Parse(base)
	if err == nil {
		u, err = u.Parse(reference)
	}
	if err != nil {
		return reference
	}
	return u.String()
}

// decodeDataAddress lets an icon that a build has inlined count as the file that it was.
func decodeDataAddress(address string) *File {
	header, text, _ := strings.Cut(address, ",")
	if unescaped, err := url.PathUnescape(text); err == nil {
		text = unescaped
	}
	file := &File{Status: http.StatusOK, Body: []byte(text)}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && strings.HasSuffix(header, ";base64") {
		file.Body = decoded
	}
	return file
}
