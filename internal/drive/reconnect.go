package drive

import (
	"context"
	"slices"
	"time"
)

// defaultRetryMs is how long Chromium waits before it reconnects an event source.
const defaultRetryMs = 3000

// noteReconnecting hears that the browser will ask for an event stream again. The new request may have shown already.
func (p *Page) noteReconnecting(url string) {
	n := &p.network
	if at := slices.IndexFunc(n.open, func(r *request) bool { return r.isFreshSource(url) }); at >= 0 {
		p.delayReconnection(n.open[at])
		return
	}
	n.reconnecting[url]++
}

func (r *request) isFreshSource(url string) bool {
	return r.resource == "eventsource" && r.url == url && !r.released && r.notBefore == 0
}

func (p *Page) noteEventSource(r *request) {
	if p.network.reconnecting[r.url] > 0 {
		p.network.reconnecting[r.url]--
		p.delayReconnection(r)
	}
}

// noteRetry keeps the delay that a stream which has ended asked for.
func (p *Page) noteRetry(r *request) {
	if retry, set := r.stream.Retry(); set {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.network.retryMs[r.url] = retry
	}
}

func (p *Page) delayReconnection(r *request) {
	delay, set := p.network.retryMs[r.url]
	if !set {
		delay = defaultRetryMs
	}
	r.notBefore = p.now + max(delay, gridMs)
}

// awaitReconnections returns when each event source that lost its connection has asked again.
// The proxy has that happen at once, but only for a stream that it could write to.
func (p *Page) awaitReconnections(ctx context.Context) {
	p.await(ctx, defaultRetryMs*time.Millisecond+showLimit, func() bool {
		for _, count := range p.network.reconnecting {
			if count > 0 {
				return false
			}
		}
		return true
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.network.reconnecting)
}
