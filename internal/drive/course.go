package drive

import (
	"context"
	"sync"

	"github.com/clonegate/clonegate/archive"
)

// Course is a list of actions that one pass writes while others follow it.
type Course struct {
	mu      sync.Mutex
	changed chan struct{}
	actions []archive.Action

	ended bool
}

// NewCourse makes a course that a leader has yet to write.
func NewCourse() *Course { return &Course{changed: make(chan struct{})} }

// RecordedCourse makes a finished course.
func RecordedCourse(actions []archive.Action) *Course {
	return &Course{actions: actions, ended: true}
}

func (c *Course) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ended {
		change()
		close(c.changed)
		c.changed = make(chan struct{})
	}
}

// End says that no action will be added.
func (c *Course) End() { c.update(func() { c.ended = true }) }

// Actions returns what has been written so far.
func (c *Course) Actions() []archive.Action {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.actions[:len(c.actions):len(c.actions)]
}

// at waits for the action with the given index. It is false if the course ends before it.
func (c *Course) at(ctx context.Context, index int) (archive.Action, bool) {
	for {
		c.mu.Lock()
		actions, ended, changed := c.actions, c.ended, c.changed
		c.mu.Unlock()
		if index < len(actions) {
			return actions[index], true
		}
		if ended {
			return archive.Action{}, false
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return archive.Action{}, false
		}
	}
}
