package chromium

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// maxStepped bounds a pool's stepped browsers. Pages of one take turns to draw, so passes that run together are spread over several.
const maxStepped = 3

// spareIdle is how long an unused browser lives, unless it is its mode's first: a server at rest should not hold the memory of its busiest moment.
const spareIdle = 10 * time.Second

// Pool keeps browsers warm. It starts each on first use, and again if it has died.
// The zero Pool is ready to use.
type Pool struct {
	// mu guards slots.
	mu     sync.Mutex
	slots  map[Mode][]*slot
	closed atomic.Bool
	// idle replaces spareIdle when set.
	idle time.Duration
}

// slot holds one browser. Pool.mu guards borrowers and retirement, and mu the browser.
type slot struct {
	borrowers  int
	retirement *time.Timer
	mu         sync.Mutex
	browser    *Browser
}

// closeBrowser needs b.mu held.
func (b *slot) closeBrowser() {
	if b.browser != nil {
		b.browser.Close()
		b.browser = nil
	}
}

func (b *slot) cancelRetirement() {
	if b.retirement != nil {
		b.retirement.Stop()
	}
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

// Get returns a browser from the pool that WithPool or Share put in ctx. Work beside other users of Stepped needs Borrow, or its browser may be retired.
func Get(ctx context.Context, mode Mode) (*Browser, error) {
	b, giveBack, err := Borrow(ctx, mode)
	giveBack()
	return b, err
}

// Borrow is Get for work that keeps the browser busy until giveBack, which is never nil, is called.
func Borrow(ctx context.Context, mode Mode) (b *Browser, giveBack func(), err error) {
	p, ok := ctx.Value(poolKey{}).(*Pool)
	if !ok {
		return nil, func() {}, errors.New("the context has no browser pool; call browser.Share first")
	}
	place := p.leastBusy(mode)
	giveBack = func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		place.borrowers--
		if place.borrowers == 0 && place != p.slots[mode][0] && !p.closed.Load() {
			place.retirement = time.AfterFunc(cmp.Or(p.idle, spareIdle), func() { p.retire(place) })
		}
	}
	place.mu.Lock()
	defer place.mu.Unlock()
	if p.closed.Load() {
		return nil, giveBack, errors.New("the shared browser has been closed")
	}
	if place.browser != nil && !place.browser.Alive() {
		place.closeBrowser()
	}
	if place.browser == nil {
		place.browser, err = Launch(ctx, mode)
	}
	return place.browser, giveBack, err
}

func (p *Pool) leastBusy(mode Mode) *slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.slots == nil {
		p.slots = map[Mode][]*slot{}
	}
	slots := p.slots[mode]
	allBusy := !slices.ContainsFunc(slots, func(b *slot) bool { return b.borrowers == 0 })
	if len(slots) == 0 || allBusy && mode == Stepped && len(slots) < maxStepped {
		slots = append(slots, &slot{})
		p.slots[mode] = slots
	}
	place := slices.MinFunc(slots, func(a, b *slot) int { return a.borrowers - b.borrowers })
	place.borrowers++
	place.cancelRetirement()
	return place
}

func (p *Pool) retire(place *slot) {
	p.mu.Lock()
	if place.borrowers > 0 {
		p.mu.Unlock()
		return
	}
	place.mu.Lock()
	defer place.mu.Unlock()
	p.mu.Unlock()
	place.closeBrowser()
}

// Close ends the pool's browsers.
func (p *Pool) Close() {
	p.closed.Store(true)
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, slots := range p.slots {
		for _, place := range slots {
			place.cancelRetirement()
			closing.Go(func() {
				place.mu.Lock()
				defer place.mu.Unlock()
				place.closeBrowser()
			})
		}
	}
	closing.Wait()
}
