package testsite

import (
	"net"
	"sync"
)

// switchedListener can go offline. It tracks connections itself, because net/http forgets hijacked ones.
type switchedListener struct {
	net.Listener

	mu      sync.Mutex
	offline bool
	refused int
	open    map[*trackedConn]bool
}

func newSwitchedListener(inner net.Listener) *switchedListener {
	return &switchedListener{Listener: inner, open: map[*trackedConn]bool{}}
}

func (l *switchedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if tracked := (&trackedConn{conn, l}); l.admit(tracked) {
			return tracked, nil
		}
		conn.Close()
	}
}

func (l *switchedListener) admit(conn *trackedConn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.offline {
		l.refused++
		return false
	}
	l.open[conn] = true
	return true
}

func (l *switchedListener) setOffline(on bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.offline = on
	if on {
		for conn := range l.open {
			conn.Conn.Close()
		}
		clear(l.open)
	}
}

func (l *switchedListener) refusedCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.refused
}

type trackedConn struct {
	net.Conn
	listener *switchedListener
}

func (c *trackedConn) Close() error {
	c.listener.mu.Lock()
	delete(c.listener.open, c)
	c.listener.mu.Unlock()
	return c.Conn.Close()
}
