package browser

import (
	"context"
	"errors"
	"sync"
)

// Pool keeps one warm browser of each mode. It starts each on first use, and again if it has died.
// The zero Pool is ready to use.
type Pool struct {
	mu       sync.Mutex
	browsers map[Mode]*Browser
	closed   bool
}

type poolKey struct{}

// WithPool makes all work under the returned context share pool's browsers.
func WithPool(ctx context.Context, pool *Pool) context.Context {
	return context.WithValue(ctx, poolKey{}, pool)
}

// WithFallbackPool is WithPool, unless ctx has a pool already.
func WithFallbackPool(ctx context.Context, pool *Pool) context.Context {
	if _, ok := ctx.Value(poolKey{}).(*Pool); ok {
		return ctx
	}
	return WithPool(ctx, pool)
}

// Share returns a context that has a pool, and a function that closes the pool if it was made here.
func Share(ctx context.Context) (context.Context, func()) {
	pool := &Pool{}
	return WithFallbackPool(ctx, pool), pool.Close
}

// Get returns a browser from the pool that WithPool or Share put in ctx.
func Get(ctx context.Context, mode Mode) (*Browser, error) {
	p, ok := ctx.Value(poolKey{}).(*Pool)
	if !ok {
		return nil, errors.New("the context has no browser pool; call browser.Share first")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errors.New("the shared browser has been closed")
	}
	if b := p.browsers[mode]; b != nil {
		if b.Alive() {
			return b, nil
		}
		b.Close()
	}
	b, err := Launch(ctx, mode)
	if err != nil {
		return nil, err
	}
	if p.browsers == nil {
		p.browsers = map[Mode]*Browser{}
	}
	p.browsers[mode] = b
	return b, nil
}

// Close ends the pool's browsers.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for _, b := range p.browsers {
		b.Close()
	}
}
