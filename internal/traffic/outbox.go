package traffic

import (
	"slices"
	"sync"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// outbox knows the step in progress, and notes what did not go out.
type outbox struct {
	// mu guards the rest.
	mu      sync.Mutex
	inForce explore.SendRules
	held    []archive.Held
	// password is that of the sign-in that is in progress.
	password string
	// taken counts those that TakeHeld has returned.
	taken int
	// departures holds each frame's held-back navigation since the latest input event or run of timers.
	departures map[string]int
}

// BeginStep applies a step's rules to all traffic from now on. A step's seal begins with Seal.
func (o *outbox) BeginStep(step archive.Action) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.inForce.Step, o.departures = step, nil
	o.inForce.Holding = o.inForce.Holding || explore.Operates(step.Do) && !o.inForce.SigningIn
}

// SendRules returns the rules that are in force.
func (o *outbox) SendRules() explore.SendRules {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.inForce
}

func (o *outbox) seal() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.inForce.Sealed, o.inForce.Holding = true, true
}

// NoteHeld notes a navigation that the browser itself has stopped.
func (o *outbox) NoteHeld(url string) {
	o.note(archive.Held{Kind: explore.Navigation, Method: "GET", URL: url}, "")
}

// note lets a navigation take the place of the one before it in its frame. A browser cancels that one,
// and whether its request shows first is chance. One that writes stays, since it might have acted.
func (o *outbox) note(held archive.Held, frame string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	held.Action = o.inForce.Step.N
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
