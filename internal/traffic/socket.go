package traffic

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"github.com/clonegate/clonegate/archive"
)

const maxSocketMessage = 64 << 20

// socketAnswer is a source's side of a WebSocket. Its stream is nil when the handshake was not accepted.
type socketAnswer struct {
	stream *Stream
	// forward passes a page's message on to a live server.
	forward func(context.Context, websocket.MessageType, []byte)
	finish  func()
}

func (p *Proxy) serveSocket(w http.ResponseWriter, r *http.Request) {
	r.URL.Scheme = strings.Replace(r.URL.Scheme, "http", "ws", 1)
	r.Header.Del("Proxy-Authorization")
	url := r.URL.String()
	key := p.SocketKey(url)
	p.mu.Lock()
	nth, driven := p.sockets[key], p.gated
	p.sockets[key]++
	p.mu.Unlock()
	x := p.ExpectSocket(url, nth)
	if !driven {
		x.Release(Patience)
	}
	x.arrive()
	defer x.finish()
	defer x.begin(archive.Failed, nil)
	select {
	case <-x.release:
	case <-r.Context().Done():
		return
	}

	x.describe(r, url, nil)
	got := p.sourceFor(r).socket(x, r)
	if got.stream == nil {
		x.respond(w, r, answer{body: bytes.NewReader(nil)}, driven)
		return
	}
	if got.finish != nil {
		defer got.finish()
	}
	conn, err := acceptSocket(w, r, x.record.Headers)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // The page has nothing more to learn.
	ctx, leave := context.WithCancel(r.Context())
	defer leave()
	go func() {
		defer leave()
		p.readPage(ctx, conn, url, got)
	}()
	got.stream.run(ctx, x, driven, func(m message) error {
		kind := websocket.MessageText
		if m.Binary {
			kind = websocket.MessageBinary
		}
		return conn.Write(ctx, kind, m.data)
	})
	if end := got.stream.ended; end != nil && end.Close && !end.cut {
		_ = conn.Close(websocket.StatusCode(end.Code), end.Reason)
	}
}

func acceptSocket(w http.ResponseWriter, r *http.Request, recorded []archive.Header) (*websocket.Conn, error) {
	for _, line := range recorded {
		if strings.EqualFold(line.Name, "Set-Cookie") {
			w.Header().Add(line.Name, line.Value)
		}
	}
	options := &websocket.AcceptOptions{InsecureSkipVerify: true}
	if protocol := headerValue(recorded, "Sec-WebSocket-Protocol"); protocol != "" {
		// If the recorded choice was a redacted token, the page's first offer stands in for it.
		options.Subprotocols = append([]string{protocol}, offeredProtocols(r)...)
	}
	conn, err := websocket.Accept(w, r, options)
	if err == nil {
		conn.SetReadLimit(maxSocketMessage)
	}
	return conn, err
}

func offeredProtocols(r *http.Request) []string {
	return strings.FieldsFunc(r.Header.Get("Sec-WebSocket-Protocol"), func(c rune) bool { return c == ',' || c == ' ' })
}

func (p *Proxy) readPage(ctx context.Context, conn *websocket.Conn, url string, got socketAnswer) {
	for {
		kind, data, err := conn.Read(ctx)
		if err != nil {
			return
		}
		digest := p.BodyDigest("", data)
		held := p.Holds(archive.Held{Kind: "websocket-message", URL: url, Digest: digest}, "")
		got.stream.notePageMessage(digest, p.digestAsSent("", data), held)
		if !held && got.forward != nil {
			got.forward(ctx, kind, data)
		}
	}
}
