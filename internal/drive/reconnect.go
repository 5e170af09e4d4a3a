package drive

import (
	"context"
	"slices"
	"time"
)

// defaultRetryMs is how long Chromium waits before it reconnects an event source.
const defaultRetryMs = 3000

// noteReconnecting hears that the browser will ask for an event stream again. The new request may have shown already.
func (n *network) noteReconnecting(url string) {
	if at := slices.IndexFunc(n.open, func(r *request) bool { return r.isFreshSource(url) }); at >= 0 {
		n.delayReconnection(n.open[at])
		return
	}
	n.reconnecting[url]++
}

func (r *request) isFreshSource(url string) bool {
	return r.resource == "eventsource" && r.url == url && !r.released && r.notBefore == 0
}

func (n *network) noteEventSource(r *request) {
	if n.reconnecting[r.url] > 0 {
		n.reconnecting[r.url]--
		n.delayReconnection(r)
	}
}

// noteRetry keeps the delay that a stream which has ended asked for.
func (n *network) noteRetry(r *request) {
	if retry, set := r.stream.Retry(); set {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.retryMs[r.url] = retry
	}
}

func (n *network) delayReconnection(r *request) {
	delay, set := n.retryMs[r.url]
	if !set {
		delay = defaultRetryMs
	}
	r.notBefore = n.now + max(delay, gridMs)
}

// awaitReconnections returns when each event source that lost its connection has asked again.
// The proxy has that happen at once, but only for a stream that it could write to.
func (n *network) awaitReconnections(ctx context.Context) {
	n.await(ctx, defaultRetryMs*time.Millisecond+showLimit, func() bool {
		for _, count := range n.reconnecting {
			if count > 0 {
				return false
			}
		}
		return true
	})
	n.mu.Lock()
	defer n.mu.Unlock()
	clear(n.reconnecting)
}
