package upstream

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"strconv"
)

// Relay starts a SOCKS5 proxy on loopback that passes bytes to target's host and port alone, under the rules, and reads none of them.
// Through it a browser speaks HTTP and TLS by itself. It returns the proxy's URL, and ends with ctx.
func (c *Client) Relay(ctx context.Context, target *url.URL) (string, error) {
	if c.rules.Hosts.Blocks(target) {
		return "", ErrBlocked
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for browser, err := listener.Accept(); err == nil; browser, err = listener.Accept() {
			go c.relay(ctx, browser, target)
		}
	}()
	return "socks5://" + listener.Addr().String(), nil
}

func (c *Client) relay(ctx context.Context, browser net.Conn, target *url.URL) {
	defer browser.Close()
	defer context.AfterFunc(ctx, func() { browser.Close() })()
	from := bufio.NewReader(browser)
	if wantedBy(from, browser) != hostPort(target) {
		return
	}
	server, err := c.dial(ctx, target)
	if err != nil {
		return
	}
	defer server.Close()
	granted := []byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0}
	_, _ = browser.Write(granted)
	go func() {
		_, _ = io.Copy(server, from)
		server.Close()
	}()
	_, _ = io.Copy(browser, server)
}

// wantedBy reads a SOCKS5 greeting and request, in which Chromium always gives the host as a name. What cannot be read matches no host.
func wantedBy(from *bufio.Reader, to io.Writer) string {
	next := func(n int) []byte {
		field := make([]byte, n)
		_, _ = io.ReadFull(from, field)
		return field
	}
	methods := next(2)[1]
	next(int(methods))
	_, _ = to.Write([]byte{5, 0})
	nameLength := next(5)[4]
	host := string(next(int(nameLength)))
	return net.JoinHostPort(host, strconv.Itoa(int(binary.BigEndian.Uint16(next(2)))))
}
