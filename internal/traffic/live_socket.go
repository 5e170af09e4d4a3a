package traffic

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/clonegate/clonegate/archive"
)

func (s *live) socket(x *Exchange, r *http.Request) socketAnswer {
	record := &x.record
	header := r.Header.Clone()
	for name := range header {
		if strings.HasPrefix(name, "Sec-Websocket-") {
			header.Del(name)
		}
	}
	dialing, cancel := context.WithTimeout(r.Context(), x.patience)
	defer cancel()
	server, response, err := websocket.Dial(dialing, carried(record.URL), &websocket.DialOptions{
		HTTPHeader: header, Subprotocols: offeredProtocols(r),
		HTTPClient: &http.Client{Transport: handshakes{s}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	})
	record.Wait = time.Since(record.Started)
	if response != nil {
		record.Status, record.Protocol, record.Headers = response.StatusCode, response.Proto, archive.HeaderLines(response.Header)
	}
	switch {
	case err == nil:
	case response != nil && response.StatusCode != http.StatusSwitchingProtocols:
		record.Outcome = archive.Answered
		return socketAnswer{}
	case dialing.Err() != nil:
		record.Outcome = archive.Unanswered
		return socketAnswer{}
	default:
		record.Outcome, record.Status, record.Error, record.Err = archive.Failed, 0, err.Error(), err
		return socketAnswer{}
	}

	record.Outcome = archive.LeftOpen
	server.SetReadLimit(maxSocketMessage)
	stream := newStream()
	s.keepTimes(stream, record.URL)
	s.proxy.handlers.Go(func() { s.readServer(r.Context(), server, stream) })
	return socketAnswer{
		stream: stream,
		// A failed write also fails the read, which tells the page.
		forward: func(ctx context.Context, kind websocket.MessageType, data []byte) { _ = server.Write(ctx, kind, data) },
		finish: func() {
			_ = server.CloseNow()
			s.recordStream(record, stream)
		},
	}
}

// handshakes sends a socket's path as the page wrote it.
type handshakes struct{ *live }

func (h handshakes) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	keepPath(r.URL, r.URL.EscapedPath())
	return h.live.RoundTrip(r)
}

func (s *live) readServer(ctx context.Context, server *websocket.Conn, stream *Stream) {
	for {
		kind, data, err := server.Read(ctx)
		if err == nil && s.spend(len(data)) {
			stream.hear(message{Message: archive.Message{Binary: kind == websocket.MessageBinary}, data: data, heard: time.Now()})
			continue
		}
		var closed websocket.CloseError
		clean := errors.As(err, &closed)
		stream.hear(message{Message: archive.Message{Close: true, Code: int(closed.Code), Reason: closed.Reason}, heard: time.Now(), cut: !clean})
		return
	}
}
