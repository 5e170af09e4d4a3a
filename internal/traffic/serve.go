package traffic

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

const maxRequestBody = 256 << 20

// answer is what a source has for a released exchange. The rest is in the exchange's record.
type answer struct {
	body   io.ReadSeeker
	stream *Stream
	// finish, if set, runs when the exchange is over.
	finish func()
}

var hopByHop = []string{
	"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection",
	"Te", "Trailer", "Transfer-Encoding", "Upgrade", "Alt-Svc",
}

func (p *Proxy) serveRequest(w http.ResponseWriter, r *http.Request) {
	restore(r)
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		p.serveSocket(w, r)
		return
	}
	for _, name := range hopByHop {
		r.Header.Del(name)
	}
	x := p.claim(r)
	announced := x != nil
	if p.answersPreflight(w, r) {
		return
	}
	if !announced {
		x = p.newExchange(guessResource(r))
		x.Release(time.Hour)
	}
	if !x.arrive() {
		fail(w)
		return
	}
	defer x.finish()
	defer x.begin(archive.Failed, nil)

	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBody))
	x.describe(r, r.URL.String(), body)
	out := Outgoing{Kind: x.kind(announced), Method: r.Method, URL: r.URL.String(), Header: r.Header, Body: body, Resource: x.resource}
	if err != nil {
		out.Unread = "reading the request's body: " + err.Error()
	}
	// The decision is made here too, because a request can have waited in the browser since before the step.
	from, held := p.route(out)
	var obtain func() answer
	switch {
	case held:
		p.hold(out)
	case err != nil:
		x.record.Outcome, x.record.Error, x.record.Sent[0].Unread = archive.Failed, out.Unread, out.Unread
	case from != nil:
		obtain = from.prepare(x, r, body)
	// When the browser asks for something by itself is chance, so that leaves no record.
	case announced:
		obtain = notCovered{}.prepare(x, r, body)
	}
	select {
	case <-x.release:
	case <-r.Context().Done():
		return
	}
	if obtain == nil {
		fail(w)
		return
	}
	got := obtain()
	if got.finish != nil {
		defer got.finish()
	}
	x.respond(w, r, got, announced && p.isGated())
}

func guessResource(r *http.Request) string {
	accept := r.Header.Get("Accept")
	switch {
	case r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != "":
		return "preflight"
	case r.Header.Get("Upgrade-Insecure-Requests") != "":
		return "document"
	case r.Header.Get("Service-Worker") != "", strings.HasSuffix(r.Header.Get("Sec-Fetch-Dest"), "worker"):
		return "script"
	case strings.HasPrefix(accept, "image/"):
		return "image"
	}
	return "other"
}

// kind leaves it to the driver to say which of the documents that it announces are navigations.
func (x *Exchange) kind(announced bool) string {
	x.proxy.mu.Lock()
	defer x.proxy.mu.Unlock()
	switch {
	case x.resource == "ping":
		return explore.Beacon
	case x.resource == "document" && !announced:
		return explore.Navigation
	}
	return explore.Request
}

func (x *Exchange) respond(w http.ResponseWriter, r *http.Request, got answer, driven bool) {
	entry := &x.record.Entry
	switch entry.Outcome {
	case archive.Unanswered:
		x.begin(entry.Outcome, nil)
		<-r.Context().Done()
		return
	case archive.Failed, archive.Bodyless:
		x.begin(archive.Failed, nil)
		// After a network error an event source would ask again, on the real clock.
		if x.record.NotCovered && x.resource == "eventsource" {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		fail(w)
		return
	}
	x.proxy.learnResponse(entry, got.body)
	writeHeader(w.Header(), entry)
	resolveLocation(w.Header(), r.URL.String())
	if driven {
		x.putCookiesOnPageTime(w.Header(), cmp.Or(x.sent, time.Now()))
	}
	if x.stampMs > 0 {
		w.Header().Add("Server-Timing", fmt.Sprintf("clonegate;dur=%d", x.stampMs))
	}
	flusher := http.NewResponseController(w)
	if got.stream != nil {
		w.WriteHeader(entry.Status)
		_ = flusher.Flush()
		got.stream.run(r.Context(), x, driven, func(m message) error {
			if _, err := w.Write(m.data); err != nil {
				return err
			}
			return flusher.Flush()
		})
		// The browser would wait on the real clock before it reconnects. The driver makes it wait in page time.
		if driven && x.resource == "eventsource" {
			_, _ = io.WriteString(w, got.stream.noRetryDelay())
			_ = flusher.Flush()
		}
		if got.stream.wasCut() {
			panic(http.ErrAbortHandler)
		}
		return
	}

	var size int64
	got.body, size = x.edited(got.body)
	if x.resource == "image" {
		got.body, size, x.record.Stilled = stilled(entry, got.body, driven)
		x.proxy.servedAnimation.CompareAndSwap(false, x.record.Stilled != "")
	}
	x.begin(entry.Outcome, nil)
	covered, whole := wholeRange(entry)
	// The clock moves a video by seeking, which the browser does only where ranges are served.
	playable := driven && x.resource == "media" && entry.Status == http.StatusOK && entry.Outcome == archive.Answered && !entry.Encoded
	ranged := x.wasRanged || r.Header.Get("Range") != ""
	if ranged && whole && covered == entry.Body.Size || playable {
		w.Header().Del("Content-Range")
		w.Header().Del("Etag")
		r.Header.Del("If-Range")
		http.ServeContent(w, r, "", time.Time{}, got.body)
		return
	}
	switch {
	case r.Method == http.MethodHead:
		if length := headerValue(entry.Headers, "Content-Length"); length != "" {
			w.Header().Set("Content-Length", length)
		}
	case entry.Outcome == archive.Answered:
		w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	}
	w.WriteHeader(entry.Status)
	_, _ = io.Copy(w, got.body)
	switch entry.Outcome {
	case archive.Cut:
		_ = flusher.Flush()
		panic(http.ErrAbortHandler)
	case archive.LeftOpen:
		_ = flusher.Flush()
		<-r.Context().Done()
	}
}

func writeHeader(to http.Header, entry *archive.Entry) {
	// A nil value stops net/http from adding a header that the origin did not send.
	to["Content-Type"], to["Date"] = nil, nil
	for _, line := range entry.Headers {
		to.Add(line.Name, line.Value)
	}
	for _, name := range hopByHop {
		to.Del(name)
	}
	to.Del("Content-Length")
	if !entry.Encoded {
		to.Del("Content-Encoding")
	}
	// net/http drops it from a 304 under its usual spelling.
	if entry.Status == http.StatusNotModified {
		to["content-type"] = to["Content-Type"]
	}
}

// wholeRange reports whether a 206 response covers its whole resource, from which any range can then be cut.
func wholeRange(entry *archive.Entry) (size int64, whole bool) {
	if entry.Status != http.StatusPartialContent {
		return 0, false
	}
	var first, last int64
	_, err := fmt.Sscanf(headerValue(entry.Headers, "Content-Range"), "bytes %d-%d/%d", &first, &last, &size)
	return size, err == nil && first == 0 && last == size-1
}

// fail gives the browser a network error. Chromium retries a connection that
// merely closes, so over HTTP/1 it gets a response that it must reject.
func fail(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n")
}
