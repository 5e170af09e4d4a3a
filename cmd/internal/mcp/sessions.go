package mcp

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// sessions bounds the number and the idle time of HTTP sessions. mcp-go's own table has no bound,
// and counts a session as idle while a long call runs.
type sessions struct {
	most int
	idle time.Duration
	// expired is told of a session that has idled out.
	expired func(id string)

	mu   sync.Mutex
	byID map[string]*session
}

type session struct {
	// life ends with the session, and the session's calls with it.
	life     context.Context
	end      context.CancelFunc
	requests int
	timer    *time.Timer
}

func newSessions(most int, idle time.Duration) *sessions {
	return &sessions{most: most, idle: idle, byID: map[string]*session{}}
}

// open returns the id of a new session, or "" if there is no room. Its idle time starts when its first use ends.
func (t *sessions) open() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byID) >= t.most {
		return ""
	}
	id, s := rand.Text(), &session{}
	s.life, s.end = context.WithCancel(context.Background())
	t.byID[id] = s
	return id
}

// use keeps a session from idling until leave is called. The context is nil if there is no such session.
func (t *sessions) use(ctx context.Context, id string) (_ context.Context, leave func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	if s == nil || s.requests == 0 && s.timer != nil && !s.timer.Stop() {
		return nil, nil
	}
	s.requests++
	ctx, cancel := context.WithCancel(ctx)
	untie := context.AfterFunc(s.life, cancel)
	return ctx, func() {
		untie()
		cancel()
		t.mu.Lock()
		defer t.mu.Unlock()
		if s.requests--; s.requests == 0 && s.life.Err() == nil {
			s.timer = time.AfterFunc(t.idle, func() { t.expired(id) })
		}
	}
}

// remove needs the lock.
func (t *sessions) remove(id string) {
	if s := t.byID[id]; s != nil {
		if s.end(); s.timer != nil {
			s.timer.Stop()
		}
		delete(t.byID, id)
	}
}

func (t *sessions) endAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id := range t.byID {
		t.remove(id)
	}
}

// ResolveSessionIdManager gives mcp-go the session that the httpHandler chose for r.
//
//nolint:revive // The interface is mcp-go's.
func (t *sessions) ResolveSessionIdManager(r *http.Request) server.SessionIdManager {
	chosen := chosenSession{sessions: t}
	if r != nil {
		chosen.id = r.Header.Get(server.HeaderKeySessionID)
	}
	return chosen
}

type chosenSession struct {
	*sessions
	id string
}

func (c chosenSession) Generate() string { return c.id }

func (c chosenSession) Validate(id string) (ended bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byID[id] == nil, nil
}

func (c chosenSession) Terminate(id string) (refused bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(id)
	return false, nil
}
