// Package cdp speaks the Chrome DevTools Protocol over a pair of pipes, with flat sessions.
// Its commands and events have cdproto's types. Packages outside internal/chromium use the methods of Session, and not Send.
package cdp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"sync"
)

// ErrClosed fails every call once the browser has gone.
var ErrClosed = errors.New("the browser ended unexpectedly; it may have been killed or run out of memory, so try again, or run `clonegate doctor`")

// ErrDetached fails the calls of a page or worker that has gone or crashed.
var ErrDetached = errors.New("the page or worker is gone")

// Handler receives a session's events, as the types in events.go, on the connection's only reader. It may send a command,
// but must not wait for a reply. In exchange, a call returns only after every earlier event was handled.
type Handler func(event any)

// Error is the browser's refusal of a command.
type Error struct {
	Method  string `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// Conn is one connection to a browser.
type Conn struct {
	// writing guards out.
	writing sync.Mutex
	out     io.Writer

	// mu guards the rest, and each session's handler and gone.
	mu       sync.Mutex
	lastID   int64
	pending  map[int64]*Call
	sessions map[string]*Session
	closed   chan struct{}
	cause    error
}

// Session is the browser itself, a page or a worker.
type Session struct {
	conn    *Conn
	id      string
	handler Handler
	gone    error
}

// Connect starts reading in, and returns the browser's own session.
func Connect(in io.Reader, out io.Writer) *Session {
	conn := &Conn{out: out, pending: map[int64]*Call{}, sessions: map[string]*Session{}, closed: make(chan struct{})}
	root := &Session{conn: conn}
	conn.sessions[""] = root
	go conn.read(in)
	return root
}

// Child returns the session that the browser attached under id.
func (s *Session) Child(id string) *Session {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	child := s.conn.sessions[id]
	if child == nil {
		child = &Session{conn: s.conn, id: id, gone: s.conn.cause}
		s.conn.sessions[id] = child
	}
	return child
}

// ID is the name that the browser gave the session.
func (s *Session) ID() string { return s.id }

// Handle sets the receiver of the session's events.
func (s *Session) Handle(handler Handler) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handler = handler
}

// Closed is closed when the connection has ended.
func (s *Session) Closed() <-chan struct{} { return s.conn.closed }

// Err is why the connection has ended, or nil while it lasts.
func (s *Session) Err() error {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return s.conn.cause
}

// Disconnect ends the connection, and fails all of its pending and future calls with cause. The first cause stands.
func (s *Session) Disconnect(cause error) { s.conn.abort(cause) }

func (c *Conn) abort(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cause != nil {
		return
	}
	c.cause = cause
	for _, session := range c.sessions {
		c.end(session, cause)
	}
	close(c.closed)
}

func (s *Session) post(method string, params any) *Call {
	c := s.conn
	call := &Call{session: s, method: method, done: make(chan struct{})}
	c.mu.Lock()
	if s.gone != nil {
		call.finish(nil, s.gone)
		c.mu.Unlock()
		return call
	}
	c.lastID++
	id := c.lastID
	c.pending[id] = call
	c.mu.Unlock()

	message, err := json.Marshal(struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params"`
	}{id, s.id, method, params})
	if err == nil {
		c.writing.Lock()
		if _, err = c.out.Write(append(message, 0)); err != nil {
			c.abort(ErrClosed)
		}
		c.writing.Unlock()
	}
	if err != nil {
		c.settle(id, nil, err)
	}
	return call
}

func (c *Conn) settle(id int64, result json.RawMessage, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := c.pending[id]
	if call == nil {
		return
	}
	delete(c.pending, id)
	var refusal *Error
	if errors.As(err, &refusal) {
		refusal.Method = call.method
	}
	call.finish(result, err)
}

// end fails a session's pending and future calls, which the browser would never answer.
func (c *Conn) end(session *Session, cause error) {
	session.gone = cause
	for id, call := range c.pending {
		if call.session == session {
			delete(c.pending, id)
			call.finish(nil, cause)
		}
	}
}

type incoming struct {
	ID      int64           `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *Error          `json:"error"`
}

func (c *Conn) read(in io.Reader) {
	defer c.abort(ErrClosed)
	// Every event's handler runs here, where a panic would end the process without the exit code for no verdict.
	defer func() {
		if cause := recover(); cause != nil {
			c.abort(fmt.Errorf("internal error, please report it: %v\n%s", cause, debug.Stack()))
		}
	}()
	reader := bufio.NewReaderSize(in, 1<<18)
	for {
		raw, err := reader.ReadBytes(0)
		if err != nil {
			return
		}
		raw = raw[:len(raw)-1]
		if id, result, ok := splitAnswer(raw); ok {
			c.settle(id, result, nil)
			continue
		}
		var message incoming
		switch {
		case json.Unmarshal(raw, &message) != nil:
		case message.Error != nil:
			c.settle(message.ID, nil, message.Error)
		case message.ID != 0:
			c.settle(message.ID, message.Result, nil)
		default:
			c.dispatch(message)
		}
	}
}

// splitAnswer takes a successful answer apart without parsing its result, which can be megabytes of screenshot.
func splitAnswer(raw []byte) (id int64, result []byte, ok bool) {
	rest, isAnswer := bytes.CutPrefix(raw, []byte(`{"id":`))
	digits, result, hasResult := bytes.Cut(rest, []byte(`,"result":`))
	id, err := strconv.ParseInt(string(digits[:min(len(digits), 20)]), 10, 64)
	if !isAnswer || !hasResult || err != nil || !bytes.HasSuffix(result, []byte("}")) {
		return 0, nil, false
	}
	result = result[:len(result)-1]
	if bytes.HasSuffix(result, []byte("}")) {
		return id, result, true
	}
	session := bytes.LastIndex(result, []byte(`,"sessionId":`))
	return id, result[:max(session, 0)], session > 0
}

func (c *Conn) dispatch(message incoming) {
	c.mu.Lock()
	session := c.sessions[message.Session]
	c.mu.Unlock()
	if session == nil {
		return
	}
	event := session.decodeEvent(message.Method, message.Params)
	c.mu.Lock()
	handler := session.handler
	switch event := event.(type) {
	case Crashed:
		c.end(session, ErrDetached)
	case Detached:
		if child := c.sessions[string(event.SessionID)]; child != nil && child.id != "" {
			c.end(child, ErrDetached)
			delete(c.sessions, child.id)
		}
	}
	c.mu.Unlock()
	if handler != nil && event != nil {
		handler(event)
	}
}
