package tools

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
)

// ResultURIPrefix and a result's id make the address of the whole result.
const ResultURIPrefix = "clonegate://results/"

const (
	shelfResults = 64
	shelfBytes   = 64 << 20
)

// result is the whole outcome of one call.
type result struct {
	id, tool, summary string
	json, image       []byte
}

// Shelf keeps the latest results that were cut, in memory, so that paging never repeats a run. The zero Shelf is ready to use.
type Shelf struct {
	mu      sync.Mutex
	results []*result
	bytes   int
}

type shelfKey struct{}

// WithShelf returns a context in which results that are cut are kept on shelf.
func WithShelf(ctx context.Context, shelf *Shelf) context.Context {
	return context.WithValue(ctx, shelfKey{}, shelf)
}

// shelfOf may return nil, which keeps and finds nothing.
func shelfOf(ctx context.Context) *Shelf {
	shelf, _ := ctx.Value(shelfKey{}).(*Shelf)
	return shelf
}

// Read returns the whole result at uri as JSON, if it is still kept.
func (s *Shelf) Read(uri string) ([]byte, bool) {
	if kept := s.find(strings.TrimPrefix(uri, ResultURIPrefix)); kept != nil {
		return kept.json, true
	}
	return nil, false
}

func (s *Shelf) find(id string) *result {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.results, func(r *result) bool { return r.id == id }); i >= 0 {
		return s.results[i]
	}
	return nil
}

// keep returns the result's id, which cannot be guessed. The newest result stays whatever its size.
func (s *Shelf) keep(r *result) string {
	if s == nil || r.id != "" {
		return r.id
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r.id = rand.Text()
	s.results, s.bytes = append(s.results, r), s.bytes+len(r.json)
	for len(s.results) > shelfResults || s.bytes > shelfBytes && len(s.results) > 1 {
		s.bytes -= len(s.results[0].json)
		s.results = slices.Delete(s.results, 0, 1)
	}
	return r.id
}
