package drive

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/traffic"
)

// network follows the page's requests, and announces each to the proxy. tab.mu guards it.
type network struct {
	*tab
	targets *targets
	log     *eventLog

	// movingPictures is set once a picture has come in a format that can be animated.
	movingPictures bool
	byID           map[cdp.RequestID]*request
	// open holds the requests that have not ended, in the order in which they were asked for.
	open     []*request
	count    int
	sockets  map[string]int
	blocking map[string]int
	// generation is that of the response last released, which the requests that it causes inherit.
	generation int
	// reconnecting counts, for each address, the event sources that the browser is about to open again, and retryMs is their delay.
	reconnecting map[string]int
	retryMs      map[string]int64
	cookies      cookieTimes
	incognito    *chromium.Incognito
	// withheld is set once the page has waited for something that does not come in page time.
	withheld bool
	// document is the top frame's latest request.
	document *traffic.Exchange
	// slowed is the template of the requests that are answered late, if any are.
	slowed *string
}

func newNetwork(t *tab, targets *targets, log *eventLog) *network {
	n := &network{
		tab: t, targets: targets, log: log, byID: map[cdp.RequestID]*request{},
		cookies: cookieTimes{}, sockets: map[string]int{}, blocking: map[string]int{}, reconnecting: map[string]int{}, retryMs: map[string]int64{},
	}
	targets.abandon, t.unblock = n.abandon, n.unblockTop
	return n
}

func (n *network) beginStep(action archive.Action) {
	n.config.Proxy.BeginStep(action)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.generation = 0
}

// isUnused is true before the first navigation.
func (n *network) isUnused() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.count == 0
}

// slowDown makes the requests of a template slow from now on.
func (n *network) slowDown(template string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.slowed = &template
}

// request is one hop of a request. A redirect starts it afresh.
type request struct {
	id                    cdp.RequestID
	frameID               cdp.FrameID
	loaderID              cdp.LoaderID
	method, url, resource string
	session               *cdp.Session
	rank, generation      int
	// notBefore is the page time before which it is not released.
	notBefore int64

	// exchange is set once the browser has paused the request, and proceed lets it go on to the proxy.
	exchange *traffic.Exchange
	proceed  func()
	pausedAt time.Time
	released bool
	// blocks marks a request that a thread is blocked on.
	blocks bool
	// passed marks a request that is being waited for no longer.
	passed           bool
	responded, ended bool
	hops             int
	// progress counts the pieces that the page has received, and sent its WebSocket messages.
	progress, sent int
	stream         *traffic.Stream
	// unread marks a stream that the page does not read.
	unread bool
}

// rankOf puts responses in the order of a typical load: what blocks the parser, other code, data, pictures.
func rankOf(resource, priority string) int {
	urgent := !strings.Contains(priority, "Low")
	switch {
	case resource == "document":
		return 1
	case resource == "stylesheet" && urgent:
		return 2
	case resource == "font":
		return 3
	case resource == "script" && urgent:
		return 4
	case resource == "script", resource == "stylesheet", resource == "other":
		return 5
	case slices.Contains([]string{"fetch", "xhr", "eventsource", "websocket"}, resource):
		return 6
	}
	return 7
}

func (n *network) track(id cdp.RequestID, method, url, resource string) *request {
	r := n.byID[id]
	if r == nil {
		r = &request{id: id, method: method, url: url, resource: resource, rank: rankOf(resource, ""), generation: n.generation + 1}
		if r.generation > maxChain {
			r.notBefore = n.now + chainPause
		}
		if n.slowed != nil && explore.Affects(*n.slowed, n.origin, method, url, resource) {
			r.notBefore = n.now + explore.SlowMs
		}
		n.byID[id] = r
		n.open = append(n.open, r)
		n.count++
		n.log.events++
	}
	return r
}

func (n *network) end(r *request) {
	r.ended = true
	n.open = slices.DeleteFunc(n.open, func(other *request) bool { return other == r })
}

// abandon ends the requests of a document or worker that has gone.
func (n *network) abandon(gone func(*request) bool) {
	for _, r := range slices.Clone(n.open) {
		if gone(r) {
			n.end(r)
		}
	}
}

func (n *network) hear(s *cdp.Session, event any) {
	switch event := event.(type) {
	case cdp.RequestAnnounced:
		n.announced(s, event)
	case cdp.RequestPaused:
		n.paused(s, event)
	case cdp.AuthRequired:
		s.SignInToProxy(event, traffic.User, n.config.Proxy.Password)
	case cdp.SocketCreated:
		r, key := n.track(event.RequestID, "GET", event.URL, "websocket"), n.config.Proxy.SocketKey(event.URL)
		r.session, r.exchange, r.released = s, n.config.Proxy.ExpectSocket(event.URL, n.sockets[key]), !n.virtual()
		n.sockets[key]++
	case cdp.ResponseReceived:
		n.movingPictures = n.movingPictures || slices.Contains([]string{"image/gif", "image/webp", "image/avif", "image/apng"}, event.Response.MimeType)
		if r := n.byID[event.RequestID]; r != nil {
			r.responded = true
		}
		if f := n.targets.frameByID(event.FrameID); f != nil && event.Type == "Document" {
			f.refresh = cdp.Header(event.Response.Headers).Get("Refresh")
		}
	case cdp.Progress:
		if r := n.byID[event.RequestID]; r != nil {
			n.progressed(r, event.Kind)
		}
	case cdp.WindowOpened:
		n.config.Proxy.NoteHeld(event.URL)
	case cdp.BindingCalled:
		switch what, url, _ := strings.Cut(event.Payload, " "); what {
		case "blocking":
			n.releaseBlocking(url)
		case "withheld":
			n.withheld = true
		case "cookie":
			n.noteScriptCookie(url)
		case "reconnecting":
			n.noteReconnecting(url)
		case "navigation":
			n.config.Proxy.NoteHeld(url)
		}
	}
}

func (n *network) progressed(r *request, kind cdp.ProgressKind) {
	switch kind {
	case cdp.SocketAnswered:
		r.responded = true
	case cdp.DataReceived:
		r.progress++
	case cdp.MessageReceived:
		r.progress++
		n.log.events++
	case cdp.MessageSent:
		r.sent++
		n.log.events++
	case cdp.RequestEnded:
		n.end(r)
	}
}

// announced takes the renderer's word of a request, which comes before or after the browser pauses it.
func (n *network) announced(s *cdp.Session, event cdp.RequestAnnounced) {
	resource, url := strings.ToLower(string(event.Type)), event.Request.URL
	var navigated *frame
	if resource == "document" {
		navigated = n.targets.noteNavigation(event.FrameID)
	}
	if known := n.byID[event.RequestID]; resource == "preflight" || strings.HasPrefix(url, "data:") && resource != "script" || known != nil && known.session != nil {
		return
	}
	r := n.track(event.RequestID, event.Request.Method, url, resource)
	if navigated != nil {
		navigated.request = r
	}
	// Only the renderer knows the order of asking: the browser pauses requests as they happen to get ready.
	if at := slices.Index(n.open, r); at >= 0 {
		n.open = append(slices.Delete(n.open, at, at+1), r)
	}
	r.session, r.frameID, r.loaderID, r.resource = s, event.FrameID, event.LoaderID, resource
	r.rank = rankOf(resource, string(event.Request.InitialPriority))
	// A worker's script is asked for under the id that the worker will have.
	if resource == "script" && event.LoaderID == "" && event.DocumentURL == url {
		n.targets.ordinal(string(event.RequestID))
	}
	// The page's own requests may be waiting for a service worker's.
	if target := n.targets.sessions[s]; target != nil && target.Kind == "service-worker" {
		r.rank = 0
	}
	if r.exchange != nil {
		r.exchange.SetResource(resource)
	}
	if resource == "eventsource" {
		n.noteEventSource(r)
	}
}

func (n *network) paused(s *cdp.Session, paused cdp.RequestPaused) {
	resource, method, header := strings.ToLower(string(paused.ResourceType)), paused.Request.Method, cdp.Header(paused.Request.Headers)
	// A frame's first document is content, as an embedded video is; anything after it leaves where the visitor was.
	f := n.targets.frameByID(paused.FrameID)
	navigates := resource == "document" && (f == nil || f.loaded || method != "GET")
	switch {
	case resource == "other" && strings.HasPrefix(header.Get("Accept"), "image/"):
		// The browser fetches a tab's icon when it likes, and the page cannot tell.
		s.Abort(paused)
	case n.isHeld(paused, navigates):
		switch {
		case navigates:
			s.Abort(paused)
		case n.log.writesSucceed:
			s.Succeed(paused)
		default:
			s.Block(paused)
		}
	case paused.NetworkID == "" || header.Get("Access-Control-Request-Method") != "":
		n.continueTagged(s, paused, header, map[bool]string{true: "preflight", false: "script"}[method == "OPTIONS"], nil)
	default:
		r := n.track(paused.NetworkID, method, paused.Request.URL, resource)
		r.method, r.url, r.released, r.passed = method, paused.Request.URL, false, false
		r.hops++
		n.continueTagged(s, paused, header, r.resource, r)
	}
}

// isHeld asks the proxy while the request is still in the browser, where a navigation can be dropped without an error page.
func (n *network) isHeld(paused cdp.RequestPaused, navigates bool) bool {
	out := traffic.Outgoing{Kind: explore.Request, Method: paused.Request.Method, URL: paused.Request.URL, Header: cdp.Header(paused.Request.Headers)}
	if paused.ResourceType == "Ping" {
		out.Kind = explore.Beacon
	}
	if navigates {
		out.Kind = explore.Navigation
	}
	// A download has no network id, and replaces nothing. The real clock cannot tell what happened at once.
	if navigates && paused.NetworkID != "" && n.virtual() {
		out.ReplacesIn = string(paused.FrameID)
	}
	var whole bool
	out.Body, whole = cdp.Body(paused)
	// The proxy reads the rest as it is sent. But a browser streams a body only over HTTP/2, which needs TLS.
	if !whole && !navigates && (len(paused.Request.PostDataEntries) > 0 && len(out.Body) > 0 || strings.HasPrefix(out.URL, "https:")) {
		return false
	}
	if !whole {
		out.Unread = "the browser does not give this body, which is a stream or a file"
	}
	return n.config.Proxy.Holds(out)
}

// continueTagged announces a request to the proxy. Unless the driver is to release r, it lets it through at once.
func (n *network) continueTagged(s *cdp.Session, paused cdp.RequestPaused, header http.Header, resource string, r *request) {
	exchange, tag := n.config.Proxy.Expect(resource, header.Get(traffic.TagHeader))
	header.Set(traffic.TagHeader, tag)
	proceed := func() { s.Continue(paused, traffic.Carry(paused.Request.URL, header), header) }
	if r == nil {
		exchange.Release(traffic.Patience)
		proceed()
		return
	}
	r.exchange, r.proceed, r.pausedAt = exchange, proceed, time.Now()
	if resource == "document" && paused.FrameID == n.topID {
		n.document = exchange
	}
	if scheduled, ok := n.config.Proxy.Scheduled(r.method, r.url); ok && r.rank >= rankOf("fetch", "") {
		r.notBefore = max(r.notBefore, scheduled.Milliseconds())
	}
	if n.blocking[r.url] > 0 {
		n.blocking[r.url]--
		r.blocks = true
	}
	if r.blocks || !n.virtual() {
		r.letGo(traffic.Patience)
	}
	n.prefetch()
}

// unblockTop lets the top frame's next document through while the driver waits for an answer from the old one.
// The browser keeps commands back from the start of a navigation, and the driver can send one before it hears of that start.
// The request stays in line, so that the releaser still waits for the page to take it.
func (n *network) unblockTop(waited time.Duration) {
	top := n.targets.frameByID(n.topID)
	// A run of timers that is merely slow has yet to say at what page time it navigated.
	if top == nil || top.request == nil || top.request.exchange == nil || top.request.released || n.running && waited < showLimit/2 {
		return
	}
	top.request.exchange.Stamp(n.now)
	top.request.exchange.Release(pagePatience)
	top.request.sendOn()
}

// releaseBlocking lets through a request that a thread is blocked on, now or when it shows.
func (n *network) releaseBlocking(url string) {
	url, _, _ = strings.Cut(url, "#")
	for _, r := range n.open {
		if r.url == url && r.exchange != nil && !r.released {
			r.blocks = true
			r.letGo(traffic.Patience)
			return
		}
	}
	n.blocking[url]++
}

// waiting returns the requests that can be released at this page time, in their order. n.mu is held.
func (n *network) waiting() []*request {
	var all []*request
	for _, r := range n.open {
		if !r.released && !r.passed && r.notBefore <= n.now {
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b *request) int { return a.rank - b.rank })
	return all
}

// prefetch sends waiting requests on to the proxy, so that a slow origin works on several at once. n.mu is held.
func (n *network) prefetch() {
	busy, total := map[string]int{}, 0
	for _, r := range n.open {
		if r.exchange != nil && r.proceed == nil && r.resource != "websocket" {
			busy[hostOf(r.url)]++
			if !r.released {
				total++
			}
		}
	}
	for _, r := range n.waiting() {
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

// streams returns the requests whose messages the driver is delivering.
func (n *network) streams() []*request {
	n.mu.Lock()
	defer n.mu.Unlock()
	var open []*request
	for _, r := range n.open {
		if r.stream != nil && !r.stream.Over() {
			open = append(open, r)
		}
	}
	return open
}

func (n *network) setNow(now int64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if now > n.now {
		n.now, n.generation = now, min(n.generation, maxChain)
		if n.generation < maxChain || !slices.ContainsFunc(n.open, func(r *request) bool { return r.generation > maxChain }) {
			n.generation = 0
		}
	}
}

func (r *request) sendOn() {
	if r.proceed != nil {
		r.proceed()
		r.proceed = nil
	}
}

func (r *request) letGo(patience time.Duration) {
	r.released = true
	r.exchange.Release(patience)
	r.sendOn()
}
