package baseline

import (
	"context"
	"slices"
	"sync"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
)

// earlyStop is a journey whose one change is proven to fail it. left are the journeys that could show no other.
type earlyStop struct {
	at     *trial
	causes []gate.Cause
	undo   map[string]pass.Patch
	left   []*trial
}

// takeAll takes the journeys in order. It pauses at the first that fails with a single change, to see which of the rest are still needed.
func (c *checker) takeAll(ctx context.Context) error {
	// Shards are merged by their journeys, and more passes are asked for to find what shows rarely.
	if c.Shard == "" && c.Passes == 1 {
		first, err := c.takeUntilSuspect(ctx)
		if err != nil || first == len(c.trials) {
			return err
		}
		if err := c.stopAt(ctx, first); err != nil {
			return err
		}
	}
	return each(ctx, len(c.trials), "checking", func(ctx context.Context, i int) error {
		if c.trials[i].Report != nil {
			return nil
		}
		return c.take(ctx, c.trials[i])
	})
}

// takeUntilSuspect returns the index of the first journey that fails with a single change, or else their number. It breaks off the later ones.
func (c *checker) takeUntilSuspect(ctx context.Context) (first int, err error) {
	var mu sync.Mutex
	first = len(c.trials)
	breakOff := map[int]context.CancelFunc{}
	err = each(ctx, len(c.trials), "checking", func(ctx context.Context, i int) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		mu.Lock()
		t, isLater := c.trials[i], first < i
		// Half a journey could leave the server's data as no whole one does.
		if !t.stored.writes {
			breakOff[i] = cancel
		}
		mu.Unlock()
		if t.Report != nil || isLater {
			return nil
		}
		taken := &trial{Trial: new(*t.Trial), stored: t.stored}
		err := c.take(ctx, taken)
		isSuspect := err == nil && taken.Report.Verdict == gate.Fail && c.pair.HasOneChange(taken.Trial)
		mu.Lock()
		defer mu.Unlock()
		if first < i && ctx.Err() != nil {
			return nil
		}
		*t = *taken
		if isSuspect && i < first {
			first = i
			for later, cancel := range breakOff {
				if later > i {
					cancel()
				}
			}
		}
		return err
	})
	return first, err
}

// confirmSuspect takes a journey again only up to its first difference, if that is steady: what follows has the same single change behind it.
func (c *checker) confirmSuspect(ctx context.Context, t *trial) error {
	if err := c.refresh(ctx, t); err != nil || t.Report.Verdict == gate.Pass {
		return err
	}
	steady, err := c.pair.FailsSteadily(ctx, t.Trial, confirmingPasses)
	if err != nil {
		return err
	}
	if steady {
		return c.pair.Confirm(ctx, t.Trial, 1)
	}
	return c.pair.Confirm(ctx, t.Trial, confirmingPasses)
}

// stopAt leaves out the later journeys that are served nothing but what a failed one is, if its cause can be proven.
// Those that were already taken go too, so that the report does not depend on the number of workers.
func (c *checker) stopAt(ctx context.Context, first int) error {
	t := c.trials[first]
	if err := c.confirmSuspect(ctx, t); err != nil || t.Report.Verdict != gate.Fail {
		return err
	}
	causes, undo, err := c.pair.Causes(ctx, []*pair.Trial{t.Trial}, false)
	if err != nil || len(causes) != 1 || len(undo) != 1 {
		return err
	}
	served := &seenResponses{}
	served.hasAll(t.stored.responses)
	c.stop = &earlyStop{at: t, causes: causes, undo: undo}
	later := slices.Clone(c.trials[first+1:])
	c.trials = c.trials[:first+1]
	for _, other := range later {
		if !other.stored.writes && len(other.Expected) == 0 && served.has(other.stored.responses) {
			c.stop.left = append(c.stop.left, other)
		} else {
			c.trials = append(c.trials, other)
		}
	}
	return nil
}
