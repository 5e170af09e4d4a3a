// Package phases adds up where a run's time goes, for benchmarks.
package phases

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Totals is the time spent in each phase, summed over passes that may overlap.
type Totals struct {
	mu    sync.Mutex
	spent map[string]time.Duration
}

type totalsKey struct{}

type stackKey struct{}

// Collect returns a context under which phases are added to totals.
func Collect(ctx context.Context, totals *Totals) context.Context {
	return context.WithValue(ctx, totalsKey{}, totals)
}

// Spent returns the totals so far.
func (t *Totals) Spent() map[string]time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.spent)
}

// stack is one goroutine's current phase.
type stack struct {
	totals  *Totals
	current string
	since   time.Time
}

// Track returns a context for one goroutine to Enter phases under.
func Track(ctx context.Context) context.Context {
	totals, ok := ctx.Value(totalsKey{}).(*Totals)
	if !ok {
		return ctx
	}
	return context.WithValue(ctx, stackKey{}, &stack{totals: totals})
}

// Enter counts time towards a phase, and not towards the one around it, until leave is called.
func Enter(ctx context.Context, phase string) (leave func()) {
	s, ok := ctx.Value(stackKey{}).(*stack)
	if !ok {
		return func() {}
	}
	outer := s.switchTo(phase)
	return func() { s.switchTo(outer) }
}

func (s *stack) switchTo(phase string) (before string) {
	now := time.Now()
	if s.current != "" {
		s.totals.mu.Lock()
		if s.totals.spent == nil {
			s.totals.spent = map[string]time.Duration{}
		}
		s.totals.spent[s.current] += now.Sub(s.since)
		s.totals.mu.Unlock()
	}
	before, s.current, s.since = s.current, phase, now
	return before
}
