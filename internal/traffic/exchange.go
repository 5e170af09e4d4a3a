package traffic

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
)

// TagHeader carries the driver's tag for a request. The proxy takes the tag out again.
// It is the one header that can be added to any request without causing a CORS preflight.
const TagHeader = "Content-Language"

var tagPattern = regexp.MustCompile(`(?:^|, )(x-clonegate-\d+)$`)

// Patience is how long a released request is waited for before it counts as a long poll.
const Patience = 8 * time.Second

// Exchange is one request on its way through the proxy.
type Exchange struct {
	// Arrived is closed when the request is here. Begun is closed when, after Release, its
	// response is on its way, or it is known that none is coming.
	Arrived, Begun chan struct{}

	proxy            *Proxy
	release          chan struct{}
	arriving, begins sync.Once
	releasing        sync.Once
	patience         time.Duration
	resource         string
	stampMs          int64
	stream           *Stream
	cookies          []SetCookie
	// sent is when a stored answer was first given.
	sent time.Time
	// wasRanged means that a stored answer was given to a request for a range.
	wasRanged bool
	begunAs   archive.Outcome
	record    Record
	finished  bool
}

// Record is an exchange as it ended.
type Record struct {
	archive.Entry
	// Step is the number of the action during which the response was released.
	Step int
	// Sent is what the request said, and after it each of the page's messages on a socket.
	Sent []archive.Sent
	// Repeat marks what an archive need not hold, since no server was asked. NotCovered marks a read that then got no answer.
	Repeat, NotCovered bool
	// Stilled describes an animated picture, of which screenshots have only the first frame.
	Stilled string
	// Stubbed marks an answer that was given in place of the side's own.
	Stubbed bool
	// Miss is set when an archive had no answer.
	Miss *archive.Miss
	// Err is why a live request failed or broke off.
	Err error
	// OurFault is set once that is known or feared to be the proxy's doing, and says why.
	OurFault string
}

func (p *Proxy) newExchange(resource string) *Exchange {
	return &Exchange{Arrived: make(chan struct{}), Begun: make(chan struct{}), release: make(chan struct{}), proxy: p, resource: resource}
}

// Expect announces a request, and returns the value of TagHeader that it must carry. own is the page's own value.
func (p *Proxy) Expect(resource, own string) (*Exchange, string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	tag := fmt.Sprintf("x-clonegate-%d", len(p.tagged))
	x := p.newExchange(resource)
	p.tagged[tag] = x
	if own = tagPattern.ReplaceAllString(own, ""); own != "" {
		tag = own + ", " + tag
	}
	return x, tag
}

// SocketKey is the same for the WebSockets that ExpectSocket counts together.
func (p *Proxy) SocketKey(url string) string { return p.rules.Key("", url) }

// ExpectSocket returns the exchange of the nth WebSocket to url. A handshake cannot carry a tag.
func (p *Proxy) ExpectSocket(url string, nth int) *Exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	tag := fmt.Sprintf("%s %d", p.SocketKey(url), nth)
	if p.tagged[tag] == nil {
		p.tagged[tag] = p.newExchange("websocket")
	}
	return p.tagged[tag]
}

// claim finds the exchange that r was announced as, and strips the tag. It is nil for an unannounced request.
func (p *Proxy) claim(r *http.Request) *Exchange {
	value := r.Header.Get(TagHeader)
	match := tagPattern.FindStringSubmatch(value)
	if match == nil {
		return nil
	}
	r.Header.Del(TagHeader)
	if own := strings.TrimSuffix(value, match[0]); own != "" {
		r.Header.Set(TagHeader, own)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tagged[match[1]]
}

// SetResource corrects what the request is for. The browser's first word on it is coarse.
func (x *Exchange) SetResource(resource string) {
	x.proxy.mu.Lock()
	defer x.proxy.mu.Unlock()
	if !isClosed(x.release) {
		x.resource = resource
	}
}

// Stamp has the response tell its document the page time, as a Server-Timing metric that is not recorded. After Release it does nothing.
func (x *Exchange) Stamp(nowMs int64) {
	x.proxy.mu.Lock()
	defer x.proxy.mu.Unlock()
	if !isClosed(x.release) {
		x.stampMs = nowMs
	}
}

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// Release lets the response go to the page. If the origin has not answered after patience, it never will.
func (x *Exchange) Release(patience time.Duration) {
	x.releasing.Do(func() {
		x.proxy.mu.Lock()
		x.patience, x.record.Step = patience, x.proxy.SendRules().Step.N
		x.proxy.released = append(x.proxy.released, x)
		close(x.release)
		x.proxy.mu.Unlock()
	})
}

// Outcome and Stream say, once Begun is closed, what the page is getting.
func (x *Exchange) Outcome() archive.Outcome { return x.begunAs }

// Result gives, once Begun is closed, the status and why a live request failed.
func (x *Exchange) Result() (status int, err error) {
	if x.record.Outcome == archive.Cut {
		return x.record.Status, nil
	}
	return x.record.Status, x.record.Err
}

// Stream is nil unless the driver is to deliver the response piece by piece.
func (x *Exchange) Stream() *Stream { return x.stream }

// arrive reports whether this is the request's first arrival. The browser repeats a request whose connection died.
func (x *Exchange) arrive() (first bool) {
	x.arriving.Do(func() {
		first = true
		close(x.Arrived)
	})
	return first
}

func (x *Exchange) begin(outcome archive.Outcome, stream *Stream) {
	x.begins.Do(func() {
		x.begunAs, x.stream = outcome, stream
		close(x.Begun)
	})
}

// describe fills in the request's side of the record.
func (x *Exchange) describe(r *http.Request, url string, body []byte) {
	if x.proxy.hasPassword(body) {
		x.proxy.secrets.LearnSent(body)
		body = nil
	}
	x.record.Sent = []archive.Sent{x.proxy.sent(Outgoing{URL: url, Header: r.Header, Body: body})}
	x.proxy.mu.Lock()
	started := x.proxy.started
	x.proxy.mu.Unlock()
	x.record.Entry = archive.Entry{
		Method: r.Method, URL: url, RequestHeaders: archive.HeaderLines(r.Header), RequestDigest: x.proxy.BodyDigest(r.Header.Get("Content-Type"), body),
		Started: time.Now(), Offset: time.Since(started),
	}
	if len(body) <= archive.MaxRequestBody {
		x.record.RequestBody = body
	}
}

// finish makes the record visible in Traffic.
func (x *Exchange) finish() {
	x.proxy.mu.Lock()
	defer x.proxy.mu.Unlock()
	x.finished, x.record.Resource = true, x.resource
}

// Traffic returns the exchanges that have ended, in the order of their release.
func (p *Proxy) Traffic() []Record {
	p.mu.Lock()
	defer p.mu.Unlock()
	var records []Record
	for _, x := range p.released {
		if x.finished && x.record.Outcome != "" {
			records = append(records, x.record)
		}
	}
	return records
}

func headerValue(lines []archive.Header, name string) string {
	for _, line := range lines {
		if strings.EqualFold(line.Name, name) {
			return line.Value
		}
	}
	return ""
}
