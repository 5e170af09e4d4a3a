package traffic

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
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
	from, _ := p.route(Outgoing{Kind: explore.Request, Method: r.Method, URL: url})
	if from == nil {
		from = notCovered{}
	}
	got := from.socket(x, r)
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
	said := make(chan []archive.Sent, 1)
	go func() {
		defer leave()
		said <- p.readPage(ctx, conn, url, got)
	}()
	defer func() {
		leave()
		x.record.Sent = append(x.record.Sent, <-said...)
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

// readPage passes the page's messages on, and returns those that were not held back, and how the page closed the socket.
func (p *Proxy) readPage(ctx context.Context, conn *websocket.Conn, url string, got socketAnswer) (said []archive.Sent) {
	for {
		kind, data, err := conn.Read(ctx)
		// The browser sends 1001 when a document goes, and echoes a server's close.
		if closed, clean := errors.AsType[websocket.CloseError](err); clean && closed.Code != websocket.StatusGoingAway && !got.stream.closedByServer() {
			return append(said, archive.Sent{Fields: []archive.SentField{{Path: "close", Value: strings.TrimSpace(fmt.Sprintf("%d %s", closed.Code, closed.Reason))}}})
		}
		if err != nil {
			return said
		}
		out := Outgoing{Kind: explore.SocketMessage, URL: url, Body: data}
		held := p.SendRules().Route(out.Kind, "", url) != explore.Send
		if held {
			p.hold(out)
		} else {
			said = append(said, p.sent(out))
		}
		got.stream.notePageMessage(p.BodyDigest("", data), p.digestAsSent("", data), held)
		if !held && got.forward != nil {
			got.forward(ctx, kind, data)
		}
	}
}
