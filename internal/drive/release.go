package drive

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/traffic"
)

const (
	// After this many requests in a row, each caused by the last, a further one costs chainPause of page time, or polling would stop the clock.
	maxChain   = 40
	chainPause = 256
	// Requests go ahead to the origin while they wait their turn. Chromium has six connections
	// to a plain-HTTP host, and one must stay free for whichever is released next.
	aheadPerHost, aheadInAll = 5, 24
	// slowAnswer makes a request a suspect, and a path with slowStrikes of them a long poll, which gets pollPatience.
	slowAnswer   = time.Second
	slowStrikes  = 3
	pollPatience = 500 * time.Millisecond
	// The page and its own code are never long polls, and a development server can take long to build them.
	pagePatience = 20 * time.Second
	// showLimit is how long the browser gets to bring a request to the driver or the proxy, and takeLimit to take in a response.
	showLimit = 5 * time.Second
	takeLimit = 10 * time.Second
)

// waiting returns the requests that can be released at this page time, in their order. p.mu is held.
func (p *Page) waiting() []*request {
	var all []*request
	for _, r := range p.network.open {
		if !r.released && !r.passed && r.notBefore <= p.now {
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b *request) int { return a.rank - b.rank })
	return all
}

func hostOf(rawURL string) string {
	parts := strings.SplitN(rawURL, "/", 4)
	return strings.Join(parts[:min(3, len(parts))], "/")
}

// prefetch sends waiting requests on to the proxy, so that a slow origin works on several at once. p.mu is held.
func (p *Page) prefetch() {
	busy, total := map[string]int{}, 0
	for _, r := range p.network.open {
		if r.exchange != nil && r.proceed == nil && r.resource != "websocket" {
			busy[hostOf(r.url)]++
			if !r.released {
				total++
			}
		}
	}
	for _, r := range p.waiting() {
		if total >= aheadInAll {
			return
		}
		if host := hostOf(r.url); r.proceed != nil && (busy[host] < aheadPerHost || strings.HasPrefix(host, "https:")) {
			busy[host]++
			total++
			r.sendOn()
		}
	}
}

// nextInTurn waits until the first waiting request is ready to be released, and returns nil if none is waiting.
// moved is true if it waited for a request that then ended without the network.
func (p *Page) nextInTurn(ctx context.Context) (next *request, moved bool) {
	for {
		var head *request
		ready := p.await(ctx, showLimit, func() bool {
			if slices.ContainsFunc(p.frames, func(f *frame) bool { return time.Since(f.navigating) < showLimit/2 }) {
				return false
			}
			waiting := p.waiting()
			if head != nil && (head.ended || head.responded) {
				return true
			}
			if head = nil; len(waiting) > 0 {
				head = waiting[0]
			}
			// Its rank is known only once the renderer has announced it too.
			return head == nil || head.exchange != nil && (head.session != nil || head.announceOverdue())
		})
		if head == nil || ctx.Err() != nil || !p.config.Browser.Alive() {
			return nil, moved
		}
		p.mu.Lock()
		usable := ready && head.exchange != nil && !head.ended
		head.passed = !usable
		p.mu.Unlock()
		if usable {
			return head, moved
		}
		// A service worker, a blob or the browser's memory answered it.
		if ready {
			return head, true
		}
	}
}

func (r *request) announceOverdue() bool { return time.Since(r.pausedAt) > showLimit/5 }

// releaseNext gives the page its next response, and waits until the page has taken it. It is false if none was waiting.
func (p *Page) releaseNext(ctx context.Context) (bool, error) {
	p.awaitReconnections(ctx)
	r, answeredElsewhere := p.nextInTurn(ctx)
	if r == nil {
		return false, nil
	}
	bodies := p.total().Bodies
	if answeredElsewhere {
		return true, p.awaitTaken(ctx, r, r.hops, bodies)
	}
	// The top frame takes no command while it navigates, so its time goes with the response alone.
	if r.resource == "document" && p.now > 0 {
		r.exchange.Stamp(p.now)
	}
	if r.resource == "document" && !p.topIsLeaving() {
		if err := p.announceBirth(ctx); err != nil {
			return false, err
		}
	}
	p.mu.Lock()
	x, hop, path := r.exchange, r.hops, r.method+" "+pathOf(r.url)
	patience := traffic.Patience
	switch {
	case p.network.slow[path] >= slowStrikes && r.rank == rankOf("fetch", ""):
		patience = pollPatience
	case x == p.network.document, r.rank < rankOf("fetch", "") && r.resource != "document" && hostOf(r.url) == p.origin:
		patience = pagePatience
	}
	p.network.generation = r.generation
	r.letGo(patience)
	p.prefetch()
	p.mu.Unlock()

	released := time.Now()
	begun, err := p.awaitBegun(ctx, r, x)
	if err != nil || !begun {
		return true, err
	}
	p.mu.Lock()
	parked := x.Outcome() == archive.Unanswered
	switch {
	case parked:
		p.network.slow[path] = slowStrikes
	case time.Since(released) > slowAnswer && r.generation > 1 && p.network.lastPath == path:
		p.network.slow[path]++
	}
	p.network.lastPath = path
	r.stream = x.Stream()
	p.mu.Unlock()
	switch {
	case parked:
		return true, nil
	case r.stream != nil || x.Outcome() == archive.LeftOpen:
		p.await(ctx, takeLimit, func() bool { return r.responded || r.ended })
		return true, p.pollAll(ctx, pollOptions{})
	}
	return true, p.awaitTaken(ctx, r, hop, bodies)
}

func pathOf(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return rawURL
	}
	return u.Host + u.Path
}

// awaitBegun waits for the proxy. It is false if the request ended in the browser, or is stuck there.
func (p *Page) awaitBegun(ctx context.Context, r *request, x *traffic.Exchange) (bool, error) {
	stuck := time.Now().Add(showLimit + traffic.Patience)
	for {
		p.mu.Lock()
		changed, over := p.changed, r.ended || p.crashed
		p.mu.Unlock()
		if isClosed(x.Begun) {
			return true, nil
		}
		if over || !isClosed(x.Arrived) && time.Now().After(stuck) {
			return false, nil
		}
		timer := time.NewTimer(50 * time.Millisecond)
		select {
		case <-x.Begun:
		case <-changed:
		case <-timer.C:
			if err := p.interrupted(ctx); err != nil {
				return false, err
			}
		}
		timer.Stop()
	}
}

// awaitTaken returns when the page has run whatever a response sets off at once.
func (p *Page) awaitTaken(ctx context.Context, r *request, hop, bodiesBefore int) error {
	ended := func() bool { return r.ended || r.hops != hop }
	// A fetch whose body nobody reads never finishes, and a medium is read at the player's pace.
	if r.resource == "fetch" || r.resource == "media" {
		p.await(ctx, takeLimit, func() bool { return r.responded || ended() })
		if err := p.pollAll(ctx, pollOptions{}); err != nil {
			return err
		}
		if total := p.total(); r.resource == "media" || total.Work.Body == 0 && total.Bodies == bodiesBefore {
			return nil
		}
	}
	// A large body is waited for as long as it keeps coming.
	for seen, progress := -1, 0; seen != progress; {
		seen = progress
		if p.await(ctx, takeLimit, func() bool { progress = r.progress; return ended() }) {
			break
		}
	}
	return p.pollAll(ctx, pollOptions{})
}

// announceBirth tells the documents that are created from now on what the page time is.
func (p *Page) announceBirth(ctx context.Context) error {
	if p.now == p.birthTime {
		return nil
	}
	p.birthTime = p.now
	if p.birthScript != "" {
		p.session.Post("Page.removeScriptToEvaluateOnNewDocument", cdp.Params{"identifier": p.birthScript})
	}
	var added struct{ Identifier string }
	err := p.wait(ctx, p.session.Post("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": callText("begin", p.now)}), &added)
	p.birthScript = added.Identifier
	return err
}

// streams returns the requests whose messages the driver is delivering.
func (p *Page) streams() []*request {
	p.mu.Lock()
	defer p.mu.Unlock()
	var open []*request
	for _, r := range p.network.open {
		if r.stream != nil && !r.stream.Over() {
			open = append(open, r)
		}
	}
	return open
}

// nextMessage finds the stream whose next message is due first, if that is no later than limit.
func (p *Page) nextMessage(ctx context.Context, limit int64) (first *request, due int64) {
	for _, r := range p.streams() {
		p.mu.Lock()
		sent := r.sent
		p.mu.Unlock()
		r.stream.Sync(ctx, sent, p.now)
		if at, ok := r.stream.Due(ctx, limit); ok && (first == nil || max(at, p.now) < due) {
			first, due = r, max(at, p.now)
			limit = due
		}
	}
	return first, due
}

// deliverNext gives the page one message that is due now. It is false if there is none.
func (p *Page) deliverNext(ctx context.Context) (bool, error) {
	r, _ := p.nextMessage(ctx, p.now)
	if r == nil {
		return false, nil
	}
	p.mu.Lock()
	before := r.progress
	p.mu.Unlock()
	_, last := r.stream.Deliver(p.now)
	if last && r.resource == "eventsource" {
		p.noteRetry(r)
	}
	limit := showLimit
	if r.unread || r.resource == "fetch" && p.total().Work.Body == 0 && p.total().Bodies == 0 {
		limit = 0
	}
	// A page that does not read a stream gives no sign, and is then not waited for again.
	r.unread = !p.await(ctx, limit, func() bool { return r.ended || !last && r.progress > before })
	return true, p.pollAll(ctx, pollOptions{})
}
