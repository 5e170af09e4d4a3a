package drive

import (
	"context"
	"slices"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/traffic"
)

// realQuiet is how long the network must be idle for a page on the real clock to count as settled.
const realQuiet = 60 * time.Millisecond

// settleReally waits until no response is on its way. Streams and long polls do not count.
func (c *clock) settleReally(ctx context.Context) error {
	busy := func(r *request) bool {
		if r.exchange == nil || !isClosed(r.exchange.Begun) {
			return !r.responded && (r.exchange != nil || r.resource == "document")
		}
		return r.exchange.Outcome() == archive.Answered && r.exchange.Stream() == nil && !r.responded
	}
	quietSince, count := time.Now(), 0
	c.await(ctx, traffic.Patience+showLimit, func() bool {
		if count != c.network.count || slices.ContainsFunc(c.network.open, busy) {
			quietSince, count = time.Now(), c.network.count
		}
		return time.Since(quietSince) > realQuiet
	})
	for _, r := range c.targets.documents() {
		c.poller.begin(r)
	}
	return c.budget.interrupted(ctx)
}

func (c *clock) advanceReally(ctx context.Context, until int64) error {
	c.sleep(ctx, time.Duration(until-c.now)*time.Millisecond)
	c.network.setNow(until)
	return c.settleReally(ctx)
}
