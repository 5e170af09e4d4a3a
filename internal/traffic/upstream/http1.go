package upstream

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/clonegate/clonegate/internal/traffic/httpread"
)

const maxIdlePerOrigin = 16

// conn is an HTTP/1 connection for one origin.
type conn struct {
	net.Conn
	reader *bufio.Reader
	origin string
	// forwarder is set if the other end is a proxy that takes whole addresses.
	forwarder *url.URL
	// used means that it has waited since an earlier answer, so the server may have closed it.
	used bool
}

func newConn(target *url.URL, raw net.Conn, forwarder *url.URL) *conn {
	return &conn{Conn: raw, reader: bufio.NewReaderSize(raw, 32<<10), origin: originOf(target), forwarder: forwarder}
}

func originOf(u *url.URL) string { return u.Scheme + "://" + hostPort(u) }

func (c *conn) Read(p []byte) (int, error) { return c.reader.Read(p) }

type idleConns struct {
	mu       sync.Mutex
	closed   bool
	byOrigin map[string][]*conn
}

func (i *idleConns) put(c *conn) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.closed || len(i.byOrigin[c.origin]) == maxIdlePerOrigin {
		c.Close()
		return
	}
	if i.byOrigin == nil {
		i.byOrigin = map[string][]*conn{}
	}
	c.used = true
	i.byOrigin[c.origin] = append(i.byOrigin[c.origin], c)
}

func (i *idleConns) take(origin string) *conn {
	i.mu.Lock()
	defer i.mu.Unlock()
	conns := i.byOrigin[origin]
	if len(conns) == 0 {
		return nil
	}
	i.byOrigin[origin] = conns[:len(conns)-1]
	return conns[len(conns)-1]
}

func (i *idleConns) close() {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, conns := range i.byOrigin {
		for _, c := range conns {
			c.Close()
		}
	}
	i.closed, i.byOrigin = true, nil
}

func isUpgrade(r *http.Request) bool { return r.Header.Get("Upgrade") != "" }

var errStale = errors.New("the connection had been closed")

// sendHTTP1 gives a request that must not be sent twice a new connection, which cannot turn out to be stale.
func (c *Client) sendHTTP1(r *http.Request) (*http.Response, error) {
	if slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method) && r.ContentLength == 0 && !isUpgrade(r) {
		if idle := c.idle.take(originOf(r.URL)); idle != nil {
			if response, err := c.exchange(idle, r); !errors.Is(err, errStale) {
				return response, err
			}
		}
	}
	fresh, err := c.dialHTTP1(r)
	if err != nil {
		return nil, err
	}
	return c.exchange(fresh, r)
}

func (c *Client) dialHTTP1(r *http.Request) (*conn, error) {
	if r.URL.Scheme == "https" {
		secure, err := c.dialTLS(r.Context(), r.URL, "http/1.1")
		if err != nil {
			return nil, err
		}
		return newConn(r.URL, secure, nil), nil
	}
	via, err := c.route(r.Context(), r.URL, isUpgrade(r))
	if err != nil {
		return nil, err
	}
	var raw net.Conn
	if via == nil || isSOCKS(via) || isUpgrade(r) {
		raw, err = c.dialVia(r.Context(), via, r.URL)
		via = nil
	} else {
		raw, err = c.dialProxy(r.Context(), via)
	}
	if err != nil {
		return nil, err
	}
	return newConn(r.URL, raw, via), nil
}

func (c *Client) exchange(on *conn, r *http.Request) (*http.Response, error) {
	stop := context.AfterFunc(r.Context(), func() { on.Close() })
	response, err := on.ask(r)
	if err != nil {
		stop()
		on.Close()
		if r.Context().Err() != nil {
			return nil, context.Cause(r.Context())
		}
		return nil, err
	}
	if response.StatusCode == http.StatusSwitchingProtocols {
		stop()
		response.Body = on
		return response, nil
	}
	response.Body = &body{from: response.Body, release: func(whole bool) {
		// Bytes beyond a body would be taken for the next answer.
		if stop() && whole && !response.Close && on.reader.Buffered() == 0 && !isUpgrade(r) {
			c.idle.put(on)
		} else {
			on.Close()
		}
	}}
	return response, nil
}

func (c *conn) ask(r *http.Request) (*http.Response, error) {
	// A server may answer and close before it has read everything, so a failed write is left for the read to report.
	_ = c.write(r)
	if start, _ := c.reader.Peek(len("HTTP")); c.used && string(start) != "HTTP" {
		return nil, errStale
	}
	response, err := httpread.Response(c.reader, r)
	switch {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("the server closed the connection without an answer (%w)", err)
	case err != nil:
		return nil, err
	case c.used && response.StatusCode == http.StatusRequestTimeout:
		return nil, errStale
	case c.forwarder != nil && response.StatusCode == http.StatusProxyAuthRequired:
		return nil, refusedBy(c.forwarder, r.URL, response)
	}
	return response, nil
}

func (c *conn) write(r *http.Request) error {
	prefix := r.URL.Scheme + "://" + r.URL.Host
	target, header := strings.TrimPrefix(r.URL.RequestURI(), prefix), r.Header.Clone()
	if header == nil {
		header = http.Header{}
	}
	if c.forwarder != nil {
		target = prefix + target
		authorize(header, c.forwarder)
	}
	if header.Get("Connection") == "" {
		header.Set("Connection", "keep-alive")
	}
	if r.ContentLength > 0 {
		header.Set("Content-Length", strconv.FormatInt(r.ContentLength, 10))
	}
	out := bufio.NewWriter(c.Conn)
	fmt.Fprintf(out, "%s %s HTTP/1.1\r\nHost: %s\r\n", r.Method, strings.ReplaceAll(target, " ", "%20"), r.URL.Host)
	_ = header.Write(out) // the writer keeps its first error for Flush
	_, _ = out.WriteString("\r\n")
	if r.ContentLength > 0 {
		_, _ = io.Copy(out, r.Body)
	}
	return out.Flush()
}

// body gives up its connection once, when it ends or is closed.
type body struct {
	from    io.Reader
	once    sync.Once
	release func(whole bool)
	ended   error
}

func (b *body) Read(p []byte) (n int, _ error) {
	if b.ended == nil {
		n, b.ended = b.from.Read(p)
	}
	if b.ended != nil {
		b.once.Do(func() { b.release(errors.Is(b.ended, io.EOF)) })
	}
	return n, b.ended
}

func (b *body) Close() error {
	b.once.Do(func() { b.release(false) })
	return nil
}
