package drive

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/traffic"
)

// realQuiet is how long the network must be idle for a page on the real clock to count as settled.
const realQuiet = 60 * time.Millisecond

// settleReally waits until no response is on its way. Streams and long polls do not count.
func (p *Page) settleReally(ctx context.Context) error {
	busy := func(r *request) bool {
		if r.exchange == nil || !isClosed(r.exchange.Begun) {
			return !r.responded && (r.exchange != nil || r.resource == "document")
		}
		return r.exchange.Outcome() == archive.Answered && r.exchange.Stream() == nil && !r.responded
	}
	quietSince, count := time.Now(), 0
	p.await(ctx, traffic.Patience+showLimit, func() bool {
		if count != p.network.count || slices.ContainsFunc(p.network.open, busy) {
			quietSince, count = time.Now(), p.network.count
		}
		return time.Since(quietSince) > realQuiet
	})
	for _, r := range p.documents() {
		p.begin(r)
	}
	return p.interrupted(ctx)
}

// captureScreenshot asks again if the browser refuses, as it does while one document gives way to another.
func (p *Page) captureScreenshot(ctx context.Context, format cdp.Params, shot any) error {
	for deadline := time.Now().Add(showLimit); ; {
		err := p.wait(ctx, p.session.Post("Page.captureScreenshot", format), shot)
		if refusal := (*cdp.Error)(nil); !errors.As(err, &refusal) || time.Now().After(deadline) {
			return err
		}
		p.await(ctx, realQuiet, func() bool { return false })
	}
}

func (p *Page) advanceReally(ctx context.Context, until int64) error {
	p.await(ctx, time.Duration(until-p.now)*time.Millisecond, func() bool { return false })
	p.setNow(until)
	return p.settleReally(ctx)
}
