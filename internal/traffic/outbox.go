package traffic

import (
	"slices"
	"sync"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// outbox decides what may go out, and notes what may not.
type outbox struct {
	exemptions explore.Exemptions

	// mu guards the rest.
	mu   sync.Mutex
	step archive.Action
	// holding is set by the first step that operates anything, and stays set, because a handler can act late.
	holding bool
	held    []archive.Held
	// taken counts those that TakeHeld has returned.
	taken int
	// departures holds each frame's held-back navigation since the latest input event or run of timers.
	departures map[string]int
}

// BeginStep applies a step's rules to all traffic from now on.
func (o *outbox) BeginStep(step archive.Action) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.step, o.departures = step, nil
	o.holding = o.holding || explore.Operates(step.Do)
}

func (o *outbox) stepNumber() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.step.N
}

// Holding reports whether anything is being held back yet, and whether navigations are.
func (o *outbox) Holding() (writes, navigations bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.holding, o.holding && !o.mayNavigate()
}

func (o *outbox) mayNavigate() bool { return o.step.Scripted || explore.Navigates(o.step.Do) }

// Holds decides on one piece of traffic, and notes it if it is held back.
// For a navigation that replaces any earlier one at once, frame names its frame.
func (o *outbox) Holds(candidate archive.Held, frame string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if candidate.Kind == "navigation" && o.mayNavigate() {
		candidate.Kind = "request"
	}
	if !o.holding || !o.exemptions.HoldsBack(candidate.Kind, candidate.Method, candidate.URL) {
		return false
	}
	o.note(candidate, frame)
	return true
}

// NoteHeld notes a navigation that the browser itself has stopped.
func (o *outbox) NoteHeld(url string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.note(archive.Held{Kind: "navigation", Method: "GET", URL: url}, "")
}

// note lets a navigation take the place of the one before it in its frame. A browser cancels that one,
// and whether its request shows first is chance. One that writes stays, since it might have acted.
func (o *outbox) note(held archive.Held, frame string) {
	held.Action = o.step.N
	if at, ok := o.departures[frame]; ok && at >= o.taken && !explore.Writes(o.held[at].Method) {
		o.held[at] = held
		return
	}
	if frame != "" {
		if o.departures == nil {
			o.departures = map[string]int{}
		}
		o.departures[frame] = len(o.held)
	}
	o.held = append(o.held, held)
}

// KeepNavigations says that the page is about to run again, so no later navigation replaces those held so far.
func (o *outbox) KeepNavigations() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.departures = nil
}

// Held returns all that has been held back.
func (o *outbox) Held() []archive.Held {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.held)
}

// HeldCount is the length of Held.
func (o *outbox) HeldCount() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.held)
}

// TakeHeld returns what has been held back since it was last called.
func (o *outbox) TakeHeld() []archive.Held {
	o.mu.Lock()
	defer o.mu.Unlock()
	fresh := append([]archive.Held(nil), o.held[o.taken:]...)
	o.taken = len(o.held)
	return fresh
}
