package traffic

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic/httpread"
	"github.com/clonegate/clonegate/internal/traffic/upstream"
)

var errOverBudget = errors.New("the byte budget ran out")

// LiveConfig says how a proxy answers from the network.
type LiveConfig struct {
	Upstream http.RoundTripper
	// Store gives the place for bodies. Unless Record is set, it is asked only for those too large for memory.
	Store  func() (*archive.Writer, error)
	Record bool
	// MaxBytes bounds the decoded bytes of all responses.
	MaxBytes int64
	// Login holds a user and password to send to its origin alone.
	Login *url.URL
	// StreamTimes gives the messages of the nth stream from url in an earlier pass, whose page times this pass then keeps.
	StreamTimes func(ctx context.Context, url string, nth int) []archive.Message
	// Fail hears of what must end the whole run: a private address, a proxy that cannot be used, or a store that cannot be written.
	Fail func(error)
}

type live struct {
	proxy  *Proxy
	config LiveConfig
	bytes  atomic.Int64
	// lastResponse is when the origin last answered, in Unix nanoseconds.
	lastResponse atomic.Int64

	// declaresMap is set once any code has named a source map.
	declaresMap bool

	// mu guards the rest.
	mu      sync.Mutex
	ranged  map[string]archive.Entry
	streams map[string]int
}

// Bytes returns how many response bytes have come from the network, and whether that is more than the budget.
func (p *Proxy) Bytes() (spent int64, over bool) {
	if s := p.live; s != nil {
		return s.bytes.Load(), s.bytes.Load() > s.config.MaxBytes
	}
	return 0, false
}

func (s *live) spend(n int) bool { return s.bytes.Add(int64(n)) <= s.config.MaxBytes }

func (s *live) newBody() (*archive.BodyWriter, error) {
	store, err := s.config.Store()
	if err != nil {
		return nil, err
	}
	return store.NewBody()
}

// RoundTrip is the one path to the origin, for requests, handshakes and source maps alike.
func (s *live) RoundTrip(r *http.Request) (*http.Response, error) {
	if !s.proxy.SendRules().Reaches(explore.EffectiveMethod(r.Method, r.URL.String(), r.Header), r.URL.String()) {
		return nil, errSealed
	}
	if login := s.config.Login; login != nil && login.Scheme == r.URL.Scheme && login.Host == r.URL.Host && r.Header.Get("Authorization") == "" {
		password, _ := login.User.Password()
		r = r.Clone(r.Context())
		r.SetBasicAuth(login.User.Username(), password)
	}
	response, err := s.config.Upstream.RoundTrip(r)
	if private := (*upstream.PrivateAddressError)(nil); errors.As(err, &private) {
		s.config.Fail(private)
	}
	if proxy, failed := errors.AsType[*upstream.ProxyError](err); failed && proxy.Unusable {
		s.config.Fail(proxy)
	}
	// The browser would take it for a challenge of ours. With no proxy, it refuses the answer.
	if err == nil && response.StatusCode == http.StatusProxyAuthRequired {
		response.Body.Close()
		return nil, &httpread.MalformedError{Reason: "it has the status 407, which only a proxy may send"}
	}
	return response, err
}

// fetchWhole turns a part of a resource into all of it, if the budget allows, so that a replay can seek anywhere.
func (s *live) fetchWhole(r *http.Request) (*http.Response, error) {
	part, err := s.RoundTrip(r)
	if err != nil || r.Method != http.MethodGet {
		return part, err
	}
	size, whole := wholeRange(&archive.Entry{Status: part.StatusCode, Headers: archive.HeaderLines(part.Header)})
	if whole || size == 0 || size > s.config.MaxBytes-s.bytes.Load() {
		return part, nil
	}
	again := r.Clone(r.Context())
	again.Header.Del("Range")
	again.Header.Del("If-Range")
	all, err := s.RoundTrip(again)
	if err != nil {
		return part, nil
	}
	if all.StatusCode != http.StatusOK || all.ContentLength >= 0 && all.ContentLength != size {
		all.Body.Close()
		return part, nil
	}
	part.Body.Close()
	all.StatusCode = http.StatusPartialContent
	all.Header.Set("Content-Range", fmt.Sprintf("bytes 0-%d/%d", size-1, size))
	all.Header.Set("Content-Length", strconv.FormatInt(size, 10))
	return all, nil
}

func (s *live) download(ctx context.Context, request *http.Request) *download {
	d := &download{live: s, responded: make(chan struct{}), done: make(chan struct{})}
	ctx, d.cancel = context.WithCancel(ctx)
	s.proxy.handlers.Go(func() { d.run(request.WithContext(ctx), s.fetchWhole) })
	return d
}

func (s *live) prepare(x *Exchange, r *http.Request, body []byte) func() answer {
	s.mu.Lock()
	held, have := s.ranged[x.record.URL]
	s.mu.Unlock()
	if have && r.Method == http.MethodGet && r.Header.Get("Range") != "" {
		return func() answer {
			x.record.Entry, x.record.Repeat = held, true
			return s.fromStore(x)
		}
	}

	request := &http.Request{Method: r.Method, URL: r.URL, Host: r.Host, Header: r.Header.Clone(), Body: http.NoBody}
	if len(body) > 0 {
		request.ContentLength = int64(len(body))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		request.Body, _ = request.GetBody()
	}
	d := s.download(r.Context(), request)
	s.proxy.handlers.Go(func() {
		<-r.Context().Done()
		<-x.Begun
		d.abandon()
	})
	return func() answer { return s.take(r.Context(), x, d) }
}

// awaitResponse is false for a request that is not going to be answered. Its patience runs from its sending or from
// the last response to any other, so that long polls which are open together are waited for once.
func (s *live) awaitResponse(x *Exchange, d *download) bool {
	from := latest(x.record.Started, time.Unix(0, s.lastResponse.Load()))
	patience := time.NewTimer(time.Until(from.Add(x.patience)))
	defer patience.Stop()
	select {
	case <-d.responded:
	case <-patience.C:
	}
	return isClosed(d.responded)
}

// take waits for a download, records it, and returns what the page is to get.
func (s *live) take(ctx context.Context, x *Exchange, d *download) answer {
	record := &x.record
	if !s.awaitResponse(x, d) {
		record.Outcome = archive.Unanswered
		return answer{}
	}
	record.Wait = d.firstByte.Sub(record.Started)
	if d.err != nil {
		record.Outcome, record.Error, record.Err = archive.Failed, d.err.Error(), d.err
		if ctx.Err() != nil {
			record.Outcome, record.Error = archive.Unanswered, ""
		}
		return answer{}
	}
	record.Status, record.Protocol, record.Headers, record.Encoded = d.response.StatusCode, d.response.Proto, archive.HeaderLines(d.response.Header), d.encoded
	if d.separators() == nil {
		d.await(ctx, x.resource)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	d.taken = true
	record.Receive = d.lastRead.Sub(d.firstByte)
	switch {
	case !d.ended:
		record.Outcome = archive.LeftOpen
	case d.bodyErr != nil:
		record.Outcome, record.Error, record.Err = archive.Cut, d.bodyErr.Error(), d.bodyErr
	default:
		record.Outcome = archive.Answered
	}
	scriptReads := (x.resource == "fetch" || x.resource == "xhr") && d.response.ContentLength < 0
	if d.file == nil && (d.separators() != nil || scriptReads && (!d.ended || len(d.pieces) > 1)) {
		stream := d.toStream()
		if !d.ended || d.separators() != nil {
			s.keepTimes(stream, record.URL)
		}
		return answer{stream: stream, finish: func() {
			s.recordStream(record, stream)
			s.proxy.keep(x, stream.delivered)
		}}
	}
	return s.recordBody(x, d)
}

func (s *live) recordBody(x *Exchange, d *download) answer {
	record := &x.record
	_, whole := wholeRange(&record.Entry)
	whole = whole && record.Outcome == archive.Answered
	// A redirect's body is never shown, and often repeats a Location that holds a credential.
	if location := headerValue(record.Headers, "Location"); record.Status/100 == 3 && redact.URL(location) != location {
		d.memory = nil
	}
	var err error
	switch {
	case d.file != nil:
		record.Body, err = d.file.Commit()
	case s.config.Record || whole:
		record.Body, err = s.store(d.memory)
	default:
		record.Body = archive.Body{SHA256: fmt.Sprintf("%x", sha256.Sum256(d.memory)), Size: int64(len(d.memory))}
	}
	if err != nil {
		return s.storeFailed(x, err)
	}
	s.proxy.keep(x, d.memory)
	if whole {
		s.mu.Lock()
		s.ranged[record.URL] = record.Entry
		s.mu.Unlock()
	}
	if d.file != nil {
		return s.fromStore(x)
	}
	return answer{body: bytes.NewReader(d.memory)}
}

func (s *live) store(data []byte) (archive.Body, error) {
	if len(data) == 0 {
		return archive.Body{}, nil
	}
	file, err := s.newBody()
	if err != nil {
		return archive.Body{}, err
	}
	if _, err := file.Write(data); err != nil {
		file.Abort()
		return archive.Body{}, err
	}
	return file.Commit()
}

func (s *live) fromStore(x *Exchange) answer {
	store, err := s.config.Store()
	if err != nil {
		return s.storeFailed(x, err)
	}
	body, err := store.OpenBody(x.record.Body)
	if err != nil {
		return s.storeFailed(x, err)
	}
	return answer{body: body, finish: func() { body.Close() }}
}

func (s *live) storeFailed(x *Exchange, err error) answer {
	s.config.Fail(err)
	x.record.Outcome = archive.Failed
	return answer{}
}

func (s *live) keepTimes(stream *Stream, url string) {
	if s.config.StreamTimes == nil {
		return
	}
	s.mu.Lock()
	key := StreamKey(s.proxy.rules, url)
	nth := s.streams[key]
	s.streams[key]++
	s.mu.Unlock()
	stream.script = func(ctx context.Context) []archive.Message { return s.config.StreamTimes(ctx, url, nth) }
}

// StreamKey is what the streams of two passes have in common, whatever their origins.
func StreamKey(rules redact.Rules, rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return rawURL
	}
	return rules.Key("", "http://host"+u.RequestURI())
}

func (s *live) recordStream(record *Record, stream *Stream) {
	stream.mu.Lock()
	defer stream.mu.Unlock()
	record.Outcome, record.Messages = stream.outcome(), stream.log
	if s.config.Record {
		var err error
		if record.Body, err = s.store(stream.delivered); err != nil {
			s.config.Fail(err)
		}
	}
}
