package traffic

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"sync"
)

const tlsHandshakeRecord = 0x16

// openTunnel ends a CONNECT here. What comes through it is TLS, or a plain ws:// handshake.
func (p *Proxy) openTunnel(w http.ResponseWriter) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer context.AfterFunc(p.ctx, func() { conn.Close() })()
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	first, err := buffered.Peek(1)
	if err != nil {
		conn.Close()
		return
	}
	var inner net.Conn = peekedConn{conn, buffered.Reader}
	if first[0] == tlsHandshakeRecord {
		inner = tls.Server(inner, &tls.Config{Certificates: []tls.Certificate{p.certificate}, NextProtos: []string{"h2", "http/1.1"}})
	}
	select {
	case p.tunnels.conns <- inner:
	case <-p.tunnels.closed:
		conn.Close()
	}
}

type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c peekedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// tunnelListener hands opened tunnels to an HTTP server.
type tunnelListener struct {
	address net.Addr
	conns   chan net.Conn
	closed  chan struct{}
	once    sync.Once
}

func newTunnelListener(address net.Addr) *tunnelListener {
	return &tunnelListener{address: address, conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (l *tunnelListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *tunnelListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *tunnelListener) Addr() net.Addr { return l.address }
