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

// releaser hands the page its responses and messages, one at a time and in a fixed order.
type releaser struct {
	*tab
	targets *targets
	network *network
	poller  *poller
	budget  *budget

	// slow counts the requests to each path that were slow or never answered.
	slow     map[string]int
	lastPath string
	// startScript gives new documents startTime as their page time.
	startScript string
	startTime   int64
}

func hostOf(rawURL string) string {
	parts := strings.SplitN(rawURL, "/", 4)
	return strings.Join(parts[:min(3, len(parts))], "/")
}

// nextInTurn waits until the first waiting request is ready to be released, and returns nil if none is waiting.
// moved is true if it waited for a request that then ended without the network.
func (l *releaser) nextInTurn(ctx context.Context) (next *request, moved bool) {
	for {
		var head *request
		ready := l.await(ctx, showLimit, func() bool {
			if slices.ContainsFunc(l.targets.frames, (*frame).expectsRequest) {
				return false
			}
			waiting := l.network.waiting()
			if head != nil && (head.ended || head.responded) {
				return true
			}
			head = nil
			if len(waiting) > 0 {
				head = waiting[0]
			}
			// Its rank is known only once the renderer has announced it too.
			return head == nil || head.exchange != nil && (head.session != nil || head.announceOverdue())
		})
		if head == nil || ctx.Err() != nil || !l.config.Browser.Alive() {
			return nil, moved
		}
		l.mu.Lock()
		usable := ready && head.exchange != nil && !head.ended
		head.passed = !usable
		l.mu.Unlock()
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
func (l *releaser) releaseNext(ctx context.Context) (bool, error) {
	l.network.awaitReconnections(ctx)
	r, answeredElsewhere := l.nextInTurn(ctx)
	if r == nil {
		return false, nil
	}
	bodies := l.poller.total().Bodies
	if answeredElsewhere {
		return true, l.awaitTaken(ctx, r, r.hops, bodies)
	}
	if together, err := l.releasePictures(ctx, r); together || err != nil {
		return true, err
	}
	// The top frame takes no command while it navigates, so its time goes with the response alone.
	if r.resource == "document" && l.now > 0 {
		r.exchange.Stamp(l.now)
	}
	if r.resource == "document" && !l.targets.topIsLeaving() {
		if err := l.setStartTime(ctx); err != nil {
			return false, err
		}
	}
	l.mu.Lock()
	sent := l.letGo(r)
	l.mu.Unlock()
	if taking, err := l.awaitResponse(ctx, r, sent); !taking || err != nil {
		return true, err
	}
	return true, l.awaitTaken(ctx, r, sent.hops, bodies)
}

// fewPictures are released one by one, since asking the page about them would cost as much.
const fewPictures = 2

// releasePictures gives the page all the pictures that are next at once, if no script can tell in which order they come.
func (l *releaser) releasePictures(ctx context.Context, next *request) (bool, error) {
	l.mu.Lock()
	pictures := l.network.waiting()
	if end := slices.IndexFunc(pictures, func(r *request) bool { return r.resource != "image" || r.exchange == nil || r.session == nil }); end >= 0 {
		pictures = pictures[:end]
	}
	l.mu.Unlock()
	if len(pictures) <= fewPictures || pictures[0] != next || len(l.targets.liveRealms()) != 1 || l.targets.topIsLeaving() {
		return false, nil
	}
	heard := true
	err := each(ctx, l.targets, l.targets.readable(), func(r *realm) cdp.Evaluation { return r.post("hearsPictures") }, func(_ *realm, hears bool) { heard = hears })
	if heard || err != nil {
		return false, err
	}
	sent := make([]request, len(pictures))
	l.mu.Lock()
	for i, r := range pictures {
		sent[i] = l.letGo(r)
	}
	l.mu.Unlock()
	for i, r := range pictures {
		if taking, err := l.awaitResponse(ctx, r, sent[i]); err != nil {
			return true, err
		} else if taking {
			l.awaitEnd(ctx, r, sent[i].hops)
		}
	}
	return true, l.poller.poll(ctx)
}

// letGo releases a request, and returns it as it is now, since a redirect rewrites it. l.mu is held.
func (l *releaser) letGo(r *request) request {
	x, path := r.exchange, r.method+" "+pathOf(r.url)
	patience := traffic.Patience
	switch {
	case l.slow[path] >= slowStrikes && r.rank == rankOf("fetch", ""):
		patience = pollPatience
	case x == l.network.document, r.rank < rankOf("fetch", "") && r.resource != "document" && hostOf(r.url) == l.origin:
		patience = pagePatience
	}
	l.network.generation = r.generation
	r.letGo(patience)
	l.network.prefetch()
	return *r
}

// awaitResponse is true if a response has begun that the page will take in to its end.
func (l *releaser) awaitResponse(ctx context.Context, r *request, sent request) (bool, error) {
	released, x, address, path := time.Now(), sent.exchange, sent.url, sent.method+" "+pathOf(sent.url)
	begun, err := l.awaitBegun(ctx, r, x)
	if err != nil || !begun {
		return false, err
	}
	l.mu.Lock()
	parked := x.Outcome() == archive.Unanswered
	switch {
	case parked:
		l.slow[path] = slowStrikes
	case time.Since(released) > slowAnswer && r.generation > 1 && l.lastPath == path:
		l.slow[path]++
	}
	l.lastPath = path
	r.stream = x.Stream()
	l.network.noteServerCookies(address, x)
	l.mu.Unlock()
	switch {
	case parked:
		return false, nil
	case r.stream != nil || x.Outcome() == archive.LeftOpen:
		l.await(ctx, takeLimit, func() bool { return r.responded || r.ended })
		return false, l.poller.poll(ctx)
	}
	return true, nil
}

func pathOf(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return rawURL
	}
	return u.Host + u.Path
}

// awaitBegun waits for the proxy. It is false if the request ended in the browser, or is stuck there.
func (l *releaser) awaitBegun(ctx context.Context, r *request, x *traffic.Exchange) (bool, error) {
	stuck := time.Now().Add(showLimit + traffic.Patience)
	for {
		l.mu.Lock()
		changed, over := l.changed, r.ended || l.crashed
		l.mu.Unlock()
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
			if err := l.budget.interrupted(ctx); err != nil {
				return false, err
			}
		}
		timer.Stop()
	}
}

// awaitTaken returns when the page has run whatever a response sets off at once.
func (l *releaser) awaitTaken(ctx context.Context, r *request, hop, bodiesBefore int) error {
	ended := func() bool { return r.ended || r.hops != hop }
	// A fetch whose body nobody reads never finishes, and a medium is read at the player's pace.
	if r.resource == "fetch" || r.resource == "media" {
		l.await(ctx, takeLimit, func() bool { return r.responded || ended() })
		if err := l.poller.poll(ctx); err != nil {
			return err
		}
		if total := l.poller.total(); r.resource == "media" || total.Work.Body == 0 && total.Bodies == bodiesBefore {
			return nil
		}
	}
	l.awaitEnd(ctx, r, hop)
	return l.poller.poll(ctx)
}

// awaitEnd waits for a large body as long as it keeps coming.
func (l *releaser) awaitEnd(ctx context.Context, r *request, hop int) {
	for seen, progress := -1, 0; seen != progress; {
		seen = progress
		if l.await(ctx, takeLimit, func() bool { progress = r.progress; return r.ended || r.hops != hop }) {
			break
		}
	}
}

// setStartTime tells the documents that are created from now on what the page time is.
func (l *releaser) setStartTime(ctx context.Context) (err error) {
	if l.now == l.startTime {
		return nil
	}
	l.startTime = l.now
	if l.startScript != "" {
		l.session.RemoveScript(l.startScript)
	}
	l.startScript, err = answer(ctx, l.tab, l.session.AddScript(callText("begin", l.now)).Wait)
	return err
}

// nextMessage finds the stream whose next message is due first, if that is no later than limit.
func (l *releaser) nextMessage(ctx context.Context, limit int64) (first *request, due int64) {
	for _, r := range l.network.streams() {
		l.mu.Lock()
		sent := r.sent
		l.mu.Unlock()
		r.stream.Sync(ctx, sent, l.now)
		if at, ok := r.stream.Due(ctx, limit); ok && (first == nil || max(at, l.now) < due) {
			first, due = r, max(at, l.now)
			limit = due
		}
	}
	return first, due
}

// deliverNext gives the page one message that is due now. It is false if there is none.
func (l *releaser) deliverNext(ctx context.Context) (bool, error) {
	r, _ := l.nextMessage(ctx, l.now)
	if r == nil {
		return false, nil
	}
	l.mu.Lock()
	before := r.progress
	l.mu.Unlock()
	_, last := r.stream.Deliver(l.now)
	if last && r.resource == "eventsource" {
		l.network.noteRetry(r)
	}
	limit := showLimit
	if r.unread || r.resource == "fetch" && l.poller.total().Work.Body == 0 && l.poller.total().Bodies == 0 {
		limit = 0
	}
	// A page that does not read a stream gives no sign, and is then not waited for again.
	r.unread = !l.await(ctx, limit, func() bool { return r.ended || !last && r.progress > before })
	return true, l.poller.poll(ctx)
}
