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
	cachedResults = 64
	cachedBytes   = 64 << 20
)

// result is the whole outcome of one call.
type result struct {
	id, tool, summary string
	json, image       []byte
}

// ResultCache keeps the latest results that were cut, in memory, so that paging never repeats a run. The zero ResultCache is ready to use.
type ResultCache struct {
	mu      sync.Mutex
	results []*result
	bytes   int
}

type cacheKey struct{}

// WithResultCache returns a context in which results that are cut are kept in cache.
func WithResultCache(ctx context.Context, cache *ResultCache) context.Context {
	return context.WithValue(ctx, cacheKey{}, cache)
}

// cacheOf may return nil, which keeps and finds nothing.
func cacheOf(ctx context.Context) *ResultCache {
	cache, _ := ctx.Value(cacheKey{}).(*ResultCache)
	return cache
}

// Read returns the whole result at uri as JSON, if it is still kept.
func (c *ResultCache) Read(uri string) ([]byte, bool) {
	if kept := c.find(strings.TrimPrefix(uri, ResultURIPrefix)); kept != nil {
		return kept.json, true
	}
	return nil, false
}

func (c *ResultCache) find(id string) *result {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.results, func(r *result) bool { return r.id == id }); i >= 0 {
		return c.results[i]
	}
	return nil
}

// keep returns the result's id, which cannot be guessed. The newest result stays whatever its size.
func (c *ResultCache) keep(r *result) string {
	if c == nil || r.id != "" {
		return r.id
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	r.id = rand.Text()
	c.results, c.bytes = append(c.results, r), c.bytes+len(r.json)
	for len(c.results) > cachedResults || c.bytes > cachedBytes && len(c.results) > 1 {
		c.bytes -= len(c.results[0].json)
		c.results = slices.Delete(c.results, 0, 1)
	}
	return r.id
}
