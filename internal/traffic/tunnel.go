package traffic

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"strings"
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
	var inner net.Conn = peekedConn{Conn: conn, reader: buffered.Reader}
	if first[0] == tlsHandshakeRecord {
		inner = p.secure(inner)
	} else {
		inner = carryFirstRequest(inner, false)
	}
	select {
	case p.tunnels.conns <- inner:
	case <-p.tunnels.closed:
		conn.Close()
	}
}

// secure ends TLS. The browser asks for HTTP/1 only to open a socket.
func (p *Proxy) secure(conn net.Conn) net.Conn {
	secured := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{p.certificate}, NextProtos: []string{"h2", "http/1.1"}})
	if secured.HandshakeContext(p.ctx) != nil || secured.ConnectionState().NegotiatedProtocol == "h2" {
		return secured
	}
	return carryFirstRequest(secured, true)
}

// carryFirstRequest does for a socket's handshake, which the driver cannot change, what Carry does for other requests.
func carryFirstRequest(conn net.Conn, secure bool) net.Conn {
	rest := bufio.NewReader(conn)
	line, _ := rest.ReadString('\n')
	return peekedConn{conn, io.MultiReader(strings.NewReader(carried(line)), rest), secure}
}

type peekedConn struct {
	net.Conn
	reader io.Reader
	secure bool
}

func (c peekedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// secureAddr tells a handler that its connection has TLS, which net/http cannot see through a peekedConn.
type secureAddr struct{ net.Addr }

func (c peekedConn) LocalAddr() net.Addr {
	if c.secure {
		return secureAddr{c.Conn.LocalAddr()}
	}
	return c.Conn.LocalAddr()
}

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
