package upstream

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
)

// ProtocolError is a failure of TLS or HTTP/2 with a server that did answer. Another client might get on with that server.
type ProtocolError struct{ error }

func (e *ProtocolError) Unwrap() error { return e.error }

// asProtocolError leaves alone what any client would meet: a network that fails, and a server that hangs up.
func asProtocolError(err error) error {
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case err == nil, errors.Is(err, io.EOF), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
	// A server that finds our TLS wanting says so in an alert.
	case network != nil && network.Op != "remote error":
	// net/http exports no type for the resets and farewells that an HTTP/2 server sends.
	case strings.Contains(err.Error(), "received from peer"), strings.Contains(err.Error(), "server sent GOAWAY"):
	default:
		return &ProtocolError{err}
	}
	return err
}

// dialError is why net/http got no connection for HTTP/2.
type dialError struct{ error }

func (c *Client) sendHTTP2(r *http.Request) (*http.Response, error) {
	response, err := c.http2.RoundTrip(r)
	if dial, failed := errors.AsType[dialError](err); failed {
		return nil, dial.error
	}
	if err != nil {
		return nil, asProtocolError(err)
	}
	response.Body = http2Body{response.Body}
	return response, nil
}

type http2Body struct{ io.ReadCloser }

func (b http2Body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	return n, asProtocolError(err)
}
