package drive

import (
	"context"
	"math"
	"sync"

	"github.com/clonegate/clonegate/archive"
)

// Journey is a list of steps, which one pass may still be planning while others repeat it.
type Journey struct {
	// mu guards the rest.
	mu      sync.Mutex
	changed chan struct{}
	actions []archive.Action
	ended   bool
}

// NewJourney makes a journey that is yet to be planned.
func NewJourney() *Journey { return &Journey{changed: make(chan struct{})} }

// RecordedJourney makes a finished journey.
func RecordedJourney(actions []archive.Action) *Journey {
	return &Journey{actions: actions, ended: true}
}

func (j *Journey) update(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.ended {
		change()
		close(j.changed)
		j.changed = make(chan struct{})
	}
}

// Add appends a step.
func (j *Journey) Add(action archive.Action) {
	j.update(func() { j.actions = append(j.actions, action) })
}

// End says that no action will be added.
func (j *Journey) End() { j.update(func() { j.ended = true }) }

// Actions returns what has been written so far.
func (j *Journey) Actions() []archive.Action {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.actions[:len(j.actions):len(j.actions)]
}

// AwaitEnd returns once the journey has been planned, or ctx has ended.
func (j *Journey) AwaitEnd(ctx context.Context) { j.at(ctx, math.MaxInt) }

// at waits for the action with the given index. It is false if the journey ends before it.
func (j *Journey) at(ctx context.Context, index int) (archive.Action, bool) {
	for {
		j.mu.Lock()
		actions, ended, changed := j.actions, j.ended, j.changed
		j.mu.Unlock()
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
