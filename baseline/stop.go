package baseline

import (
	"context"
	"slices"
	"sync"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/judge/pair"
	"github.com/clonegate/clonegate/internal/pass"
)

// earlyStop is a journey whose one change is proven to fail it. left counts the journeys that could show no other.
type earlyStop struct {
	at     *trial
	causes []gate.Cause
	undo   map[string]pass.Patch
	left   int
}

// takeAll takes the journeys in order. It pauses at the first that fails with a single change, to see which of the rest are still needed.
func (c *checker) takeAll(ctx context.Context) error {
	var mu sync.Mutex
	none := len(c.trials)
	first := none
	take := func(pauses bool) error {
		return each(ctx, len(c.trials), "checking", func(ctx context.Context, i int) error {
			mu.Lock()
			t, waits := c.trials[i], pauses && first < i
			mu.Unlock()
			if t.Report != nil || waits {
				return nil
			}
			if err := c.take(ctx, t); err != nil || !pauses || t.Report.Verdict != gate.Fail || !c.pair.HasOneChange(t.Trial) {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			first = min(first, i)
			return nil
		})
	}
	// Shards are merged by their journeys, and more passes are asked for to find what shows rarely.
	if err := take(c.Shard == "" && c.Passes == 1); err != nil || first == none {
		return err
	}
	if err := c.stopAt(ctx, first); err != nil {
		return err
	}
	return take(false)
}

// stopAt leaves out the later journeys that are served nothing but what a failed one is, if its cause can be proven.
// Those that were already taken go too, so that the report does not depend on the number of workers.
func (c *checker) stopAt(ctx context.Context, first int) error {
	t := c.trials[first]
	if err := c.confirmOne(ctx, t, confirmingPasses); err != nil || t.Report.Verdict != gate.Fail {
		return err
	}
	causes, undo, err := c.pair.Causes(ctx, []*pair.Trial{t.Trial}, false)
	if err != nil || len(causes) != 1 || len(undo) != 1 {
		return err
	}
	served := &seenResponses{}
	served.hasAll(t.stored.responses)
	later := slices.DeleteFunc(slices.Clone(c.trials[first+1:]), func(other *trial) bool {
		return !other.stored.writes && len(other.Expected) == 0 && served.has(other.stored.responses)
	})
	c.stop = &earlyStop{at: t, causes: causes, undo: undo, left: len(c.trials) - first - 1 - len(later)}
	c.trials = append(c.trials[:first+1], later...)
	return nil
}
