package mcp

import (
	"context"
	"sync"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	beatInterval = time.Second
	// beatLead is how long a result waits behind the last notification. Over stdio the two are written
	// by different goroutines, and clients complain of progress on a call that has ended.
	beatLead = 25 * time.Millisecond
)

// heartbeat repeats a call's latest progress, so that a client can tell slow from dead.
type heartbeat struct {
	// send is nil if the client asked for no progress.
	send func(count int, message string)

	mu      sync.Mutex
	message string
	count   int
	sent    time.Time
	timer   *time.Timer
}

func startHeartbeat(ctx context.Context, mcp *server.MCPServer, request protocol.CallToolRequest) *heartbeat {
	h := &heartbeat{message: request.Params.Name + " is running"}
	if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		h.send = func(count int, message string) {
			if ctx.Err() == nil {
				_ = mcp.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": meta.ProgressToken, "progress": count, "message": message})
			}
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.timer = time.AfterFunc(beatInterval, h.beat)
	}
	return h
}

// note sets what the next beat says.
func (h *heartbeat) note(message string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.message = message
}

// announce says message at once.
func (h *heartbeat) announce(message string) {
	h.note(message)
	h.beat()
}

func (h *heartbeat) beat() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.send != nil {
		h.count++
		h.send(h.count, h.message)
		h.sent = time.Now()
		h.timer.Reset(beatInterval)
	}
}

func (h *heartbeat) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.send != nil {
		h.send = nil
		h.timer.Stop()
		time.Sleep(beatLead - time.Since(h.sent))
	}
}
