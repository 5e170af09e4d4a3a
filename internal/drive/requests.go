package drive

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/traffic"
)

// network follows the page's requests. Page.mu guards it.
type network struct {
	// movingPictures is set once a picture has come in a format that can be animated.
	movingPictures bool
	byID           map[string]*request
	// open holds the requests that have not ended, in the order in which they were asked for.
	open     []*request
	count    int
	sessions map[*cdp.Session]*archive.Target
	sockets  map[string]int
	blocking map[string]int
	// generation is that of the response last released, which the requests that it causes inherit.
	generation int
	// slow counts the requests to each path that were slow or never answered.
	slow     map[string]int
	lastPath string
	// reconnecting counts, for each address, the event sources that the browser is about to open again, and retryMs is their delay.
	reconnecting map[string]int
	retryMs      map[string]int64
	// document is the top frame's latest request.
	document *traffic.Exchange
}

func newNetwork() network {
	return network{
		byID: map[string]*request{}, sessions: map[*cdp.Session]*archive.Target{},
		sockets: map[string]int{}, blocking: map[string]int{}, slow: map[string]int{},
		reconnecting: map[string]int{}, retryMs: map[string]int64{},
	}
}

// request is one hop of a request. A redirect starts it afresh.
type request struct {
	id, frameID, loaderID string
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

func (p *Page) track(id, method, url, resource string) *request {
	n := &p.network
	r := n.byID[id]
	if r == nil {
		r = &request{id: id, method: method, url: url, resource: resource, rank: rankOf(resource, ""), generation: n.generation + 1}
		if r.generation > maxChain {
			r.notBefore = p.now + chainPause
		}
		n.byID[id] = r
		n.open = append(n.open, r)
		n.count++
		p.log.events++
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

func (p *Page) onNetwork(s *cdp.Session, method string, params json.RawMessage) {
	if strings.HasSuffix(method, "ExtraInfo") {
		return
	}
	var event struct {
		Response                                             struct{ MimeType string }
		RequestID, LoaderID, FrameID, Type, URL, DocumentURL string
		Request                                              struct{ URL, Method, InitialPriority string }
	}
	_ = json.Unmarshal(params, &event)
	n := &p.network
	n.movingPictures = n.movingPictures || slices.Contains([]string{"image/gif", "image/webp", "image/avif", "image/apng"}, event.Response.MimeType)
	r := n.byID[event.RequestID]
	switch method {
	case "Network.requestWillBeSent":
		resource := strings.ToLower(event.Type)
		if f := p.frameByID(event.FrameID); f != nil && resource == "document" {
			f.navigating = time.Time{}
		}
		if resource == "preflight" || strings.HasPrefix(event.Request.URL, "data:") && resource != "script" || r != nil && r.session != nil {
			return
		}
		r = p.track(event.RequestID, event.Request.Method, event.Request.URL, resource)
		// Only the renderer knows the order of asking: the browser pauses requests as they happen to get ready.
		if at := slices.Index(n.open, r); at >= 0 {
			n.open = append(slices.Delete(n.open, at, at+1), r)
		}
		r.session, r.frameID, r.loaderID, r.resource = s, event.FrameID, event.LoaderID, resource
		r.rank = rankOf(resource, event.Request.InitialPriority)
		// A worker's script is asked for under the id that the worker will have.
		if resource == "script" && event.LoaderID == "" && event.DocumentURL == event.Request.URL {
			p.workers.ordinal(event.RequestID)
		}
		// The page's own requests may be waiting for a service worker's.
		if target := n.sessions[s]; target != nil && target.Kind == "service-worker" {
			r.rank = 0
		}
		if r.exchange != nil {
			r.exchange.SetResource(resource)
		}
		if resource == "eventsource" {
			p.noteEventSource(r)
		}
	case "Network.webSocketCreated":
		r = p.track(event.RequestID, "GET", event.URL, "websocket")
		key := p.config.Proxy.SocketKey(event.URL)
		r.session, r.exchange = s, p.config.Proxy.ExpectSocket(event.URL, n.sockets[key])
		r.released = !p.virtual()
		n.sockets[key]++
	}
	if r == nil {
		return
	}
	switch method {
	case "Network.responseReceived", "Network.webSocketHandshakeResponseReceived":
		r.responded = true
	case "Network.dataReceived":
		r.progress++
	case "Network.webSocketFrameReceived", "Network.eventSourceMessageReceived":
		r.progress++
		p.log.events++
	case "Network.webSocketFrameSent":
		r.sent++
		p.log.events++
	case "Network.loadingFinished", "Network.loadingFailed", "Network.webSocketClosed":
		n.end(r)
	}
}

type pausedRequest struct {
	RequestID, NetworkID, FrameID, ResourceType string
	Request                                     struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes []byte }
	}
	AuthChallenge struct{ Source string }
}

func (paused pausedRequest) method() string {
	header := http.Header{}
	for name, value := range paused.Request.Headers {
		header.Add(name, value)
	}
	return explore.EffectiveMethod(paused.Request.Method, paused.Request.URL, header)
}

// bodyDigest stands for the body of a request that may be held back. The page's own origin does not count.
func (p *Page) bodyDigest(paused pausedRequest) string {
	if !p.guard.on {
		return ""
	}
	var body []byte
	for _, entry := range paused.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	return p.config.Proxy.BodyDigest(paused.Request.Headers["Content-Type"], bytes.ReplaceAll(body, []byte(p.origin), nil))
}

func (p *Page) onFetch(s *cdp.Session, method string, params json.RawMessage) {
	var paused pausedRequest
	_ = json.Unmarshal(params, &paused)
	if method == "Fetch.authRequired" {
		answer := cdp.Params{"response": "CancelAuth"}
		if paused.AuthChallenge.Source == "Proxy" {
			answer = cdp.Params{"response": "ProvideCredentials", "username": traffic.User, "password": p.config.Proxy.Password}
		}
		s.Post("Fetch.continueWithAuth", cdp.Params{"requestId": paused.RequestID, "authChallengeResponse": answer})
		return
	}
	resource := strings.ToLower(paused.ResourceType)
	headers := paused.Request.Headers
	refuse := func(reason string) {
		s.Post("Fetch.failRequest", cdp.Params{"requestId": paused.RequestID, "errorReason": reason})
	}
	kind := "request"
	// A frame's first document is content, as an embedded video is; anything after it leaves where the visitor was.
	if f := p.frameByID(paused.FrameID); resource == "document" && (f == nil || f.loaded || paused.Request.Method != "GET") {
		kind = "navigation"
	}
	switch {
	case resource == "other" && strings.HasPrefix(headers["Accept"], "image/"):
		// The browser fetches a tab's icon when it likes, and the page cannot tell.
		refuse("Aborted")
	case p.holds(archive.Held{Kind: kind, Method: paused.method(), URL: paused.Request.URL, Digest: p.bodyDigest(paused)}):
		// A download has no network id, and replaces nothing. The real clock cannot tell what happened at once.
		if kind == "navigation" && paused.NetworkID != "" && p.virtual() {
			p.supersede(paused.FrameID)
		}
		// An aborted navigation leaves the page in place, where a failed one would show an error page.
		refuse(map[string]string{"navigation": "Aborted", "request": "BlockedByClient"}[kind])
	case paused.NetworkID == "" || headers["Access-Control-Request-Method"] != "":
		p.continueTagged(s, paused, map[bool]string{true: "preflight", false: "script"}[paused.Request.Method == "OPTIONS"], nil)
	default:
		r := p.track(paused.NetworkID, paused.Request.Method, paused.Request.URL, resource)
		r.method, r.url, r.released, r.passed = paused.Request.Method, paused.Request.URL, false, false
		r.hops++
		p.continueTagged(s, paused, r.resource, r)
	}
}

// continueTagged announces a request to the proxy. Unless the driver is to release r, it lets it through at once.
func (p *Page) continueTagged(s *cdp.Session, paused pausedRequest, resource string, r *request) {
	var headers []cdp.Params
	own := ""
	for name, value := range paused.Request.Headers {
		if strings.EqualFold(name, traffic.TagHeader) {
			own = value
		} else {
			headers = append(headers, cdp.Params{"name": name, "value": value})
		}
	}
	exchange, tag := p.config.Proxy.Expect(resource, own)
	proceed := func() {
		s.Post("Fetch.continueRequest", cdp.Params{"requestId": paused.RequestID, "headers": append(headers, cdp.Params{"name": traffic.TagHeader, "value": tag})})
	}
	if r == nil {
		exchange.Release(traffic.Patience)
		proceed()
		return
	}
	r.exchange, r.proceed, r.pausedAt = exchange, proceed, time.Now()
	if resource == "document" && paused.FrameID == p.TargetID {
		p.network.document = exchange
	}
	if scheduled, ok := p.config.Proxy.Scheduled(r.method, r.url); ok && r.rank >= rankOf("fetch", "") {
		r.notBefore = max(r.notBefore, scheduled.Milliseconds())
	}
	if p.network.blocking[r.url] > 0 {
		p.network.blocking[r.url]--
		r.blocks = true
	}
	if r.blocks || !p.virtual() {
		r.letGo(traffic.Patience)
	}
	p.prefetch()
}

// releaseBlocking lets through a request that a thread is blocked on, now or when it shows.
func (p *Page) releaseBlocking(url string) {
	url, _, _ = strings.Cut(url, "#")
	for _, r := range p.network.open {
		if r.url == url && r.exchange != nil && !r.released {
			r.blocks = true
			r.letGo(traffic.Patience)
			return
		}
	}
	p.network.blocking[url]++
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
