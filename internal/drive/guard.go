package drive

import (
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// guard says what is held back. Page.mu guards it.
type guard struct {
	// step is the number of the action in progress.
	step int
	// on is set by the first action on a control, and stays set, because a handler can act late.
	on bool
	// scripted lets a step that the user wrote navigate.
	scripted bool
	// departures holds each frame's held-back navigation since the latest input event or run of timers.
	departures map[string]archive.Held
}

// holdsBack decides, for the proxy, on traffic that the browser did not show to the driver.
func (p *Page) holdsBack(candidate archive.Held) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.holds(candidate)
}

// holds decides on one piece of traffic, and records it if it is held back. p.mu is held.
func (p *Page) holds(candidate archive.Held) bool {
	if p.guard.scripted && candidate.Kind == "navigation" {
		candidate.Kind = "request"
	}
	if !p.guard.on || !p.config.Exemptions.HoldsBack(candidate.Kind, candidate.Method, candidate.URL) {
		return false
	}
	candidate.Action = p.guard.step
	p.log.addHeld(candidate)
	return true
}

// supersede drops the record of the navigation that the one just held replaces in its frame. p.mu is held.
// A browser cancels that one, and whether its request shows first is chance. One that writes stays, since it might have acted.
func (p *Page) supersede(frameID string) {
	held := p.log.newHeld[len(p.log.newHeld)-1]
	if earlier, ok := p.guard.departures[frameID]; ok && !explore.Writes(earlier.Method) {
		p.log.held, p.log.newHeld = withoutLast(p.log.held, earlier), withoutLast(p.log.newHeld, earlier)
	}
	if p.guard.departures == nil {
		p.guard.departures = map[string]archive.Held{}
	}
	p.guard.departures[frameID] = held
}

func withoutLast(list []archive.Held, unwanted archive.Held) []archive.Held {
	for i, held := range slices.Backward(list) {
		if held == unwanted {
			return slices.Delete(list, i, i+1)
		}
	}
	return list
}
