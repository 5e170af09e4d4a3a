package drive

import (
	"cmp"
	"context"
	"errors"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
)

// The outcomes of an action that was not carried out. A refusal's is "declined: " and its rule.
const (
	missing = "the control is missing"
	covered = "the control is covered or out of reach"
)

// hindrance ends an action early, with its outcome.
type hindrance struct {
	outcome string
	refusal *explore.Objection
}

func (h *hindrance) Error() string { return h.outcome }

// Perform carries out an action and lets its page time pass. The outcome is evidence.Performed, or says what stood in the way.
func (p *Page) Perform(ctx context.Context, action archive.Action) (outcome string, refusal *explore.Objection, err error) {
	p.mu.Lock()
	p.guard.step, p.guard.scripted, p.guard.departures = action.N, action.Scripted, nil
	p.guard.on = p.guard.on || action.Do != explore.Wait && action.Do != explore.Scroll
	p.network.generation = 0
	guarding := p.guard.on && !action.Scripted
	p.shield.Pointer, p.shield.Focus, p.shield.objection = p.guard.on, action.Do == explore.Key && !action.Scripted, nil
	p.mu.Unlock()
	p.hideStyle()
	p.config.Proxy.Mark(action.N)
	for _, r := range p.readable() {
		r.post("setStep", action.N, p.shield, guarding)
	}

	outcome = evidence.Performed
	var hindered *hindrance
	var probe *ProbeError
	var refused *cdp.Error
	switch err := p.act(ctx, action); {
	case errors.As(err, &hindered):
		outcome, refusal = hindered.outcome, hindered.refusal
	case errors.As(err, &probe):
		outcome = probe.Error()
	case errors.As(err, &refused), errors.Is(err, errGone):
		outcome = missing
	case err != nil:
		return "", nil, err
	}
	if action.Do != explore.Wait {
		if err := p.redraw(ctx); err != nil {
			return "", nil, err
		}
	}
	if err := p.withdrawPointer(ctx); err != nil {
		return "", nil, err
	}
	if err := p.Advance(ctx, action.WaitMs); err != nil {
		return "", nil, err
	}
	return outcome, refusal, p.withdrawPointer(ctx)
}

func (p *Page) redraw(ctx context.Context) error {
	p.wantsFrame = true
	if !p.virtual() {
		return nil
	}
	return p.finishInstant(ctx, true)
}

func (p *Page) act(ctx context.Context, action archive.Action) error {
	if action.Do == explore.Wait {
		return nil
	}
	r := p.top()
	if action.On != nil {
		r = p.documentAt(action.On.Frame)
	}
	if r == nil || p.topIsLeaving() {
		return &hindrance{outcome: missing}
	}
	control := archive.Control{Tag: "html"}
	if action.On != nil {
		control = *action.On
	}
	origin, err := p.aim(ctx, r, control)
	if err != nil {
		return err
	}
	switch action.Do {
	case explore.Scroll:
		return p.call(ctx, r, nil, "scroll", control.Tag != "html", action.X, action.Y)
	case explore.Leave:
		return errors.Join(p.call(ctx, r, nil, "focus"), p.mouse(ctx, "mouseMoved", offPage, nil))
	case explore.Resize:
		return p.resize(ctx, r, action.Text == explore.Restored)
	case explore.Focus, explore.Key, explore.Type:
		err = p.actWithKeys(ctx, r, action)
	default:
		err = p.actWithPointer(ctx, r, origin, action)
	}
	if hindered := (*hindrance)(nil); errors.As(err, &hindered) && hindered.refusal != nil && (action.Do == explore.Hover || action.Do == explore.Focus) {
		return cmp.Or(p.showStyle(ctx, r, action.Do), err)
	}
	return err
}

// aim finds a control and scrolls to it. It returns where the control's document lies in the viewport.
func (p *Page) aim(ctx context.Context, r *realm, control archive.Control) (origin point, err error) {
	var aimed struct{ Found, Scrolled bool }
	if err := p.call(ctx, r, &aimed, "aim", control); err != nil {
		return origin, err
	}
	if !aimed.Found {
		return origin, &hindrance{outcome: missing}
	}
	for f := r.frame; f.parent != nil; f = f.parent {
		holder, err := p.ownerOf(ctx, f, true)
		if err != nil {
			return origin, err
		}
		origin, aimed.Scrolled = point{origin.X + holder.X, origin.Y + holder.Y}, aimed.Scrolled || holder.Scrolled
	}
	if aimed.Scrolled {
		err = p.redraw(ctx)
	}
	return origin, err
}

// check applies the refusal rules to the page as it is now, which may not be as it was when the step was planned.
func check(action archive.Action, facts explore.Facts) error {
	return decline(action, explore.Refuse(action.Do, action.Text, facts))
}

func decline(action archive.Action, objection *explore.Objection) error {
	if objection != nil && !action.Scripted {
		return &hindrance{outcome: "declined: " + objection.Rule, refusal: objection}
	}
	return nil
}

// focus gives the focus to the control that was aimed at. A box that listens for keys takes it itself if it would go to a flagged control inside.
func (p *Page) focus(ctx context.Context, r *realm, action archive.Action) error {
	try := func(itself bool) error {
		var facts explore.Facts
		if err := p.call(ctx, r, &facts, "focusFacts", itself); err != nil {
			return err
		}
		if err := decline(action, explore.Refuse(explore.Focus, "", facts)); err != nil {
			return err
		}
		return p.call(ctx, r, nil, "focus", itself)
	}
	err := try(false)
	if hindered := (*hindrance)(nil); errors.As(err, &hindered) && action.Do == explore.Key {
		return try(true)
	}
	return err
}

func (p *Page) actWithKeys(ctx context.Context, r *realm, action archive.Action) error {
	// A scripted key with no selector goes wherever the focus is.
	if action.On != nil {
		if err := p.focus(ctx, r, action); err != nil || action.Do == explore.Focus {
			return err
		}
	}
	keys := []string{action.Text}
	if action.Do == explore.Type {
		keys = nil
		for _, character := range action.Text {
			keys = append(keys, string(character))
		}
	}
	// A handler may move the focus, even between a key's going down and its effect.
	checkFocus := func() error {
		var facts explore.Facts
		if err := p.call(ctx, r, &facts, "focused"); err != nil {
			return err
		}
		if facts.IsFrame && !action.Scripted {
			return &hindrance{outcome: covered}
		}
		return cmp.Or(decline(action, p.shield.objection), check(action, facts))
	}
	for _, name := range keys {
		if err := p.press(ctx, name, checkFocus); err != nil {
			return err
		}
	}
	return nil
}

func (p *Page) actWithPointer(ctx context.Context, r *realm, origin point, action archive.Action) error {
	var spot *point
	if err := p.call(ctx, r, &spot, "point"); err != nil {
		return err
	}
	if spot == nil {
		return &hindrance{outcome: covered}
	}
	at := point{origin.X + spot.X, origin.Y + spot.Y}
	// A wheel that the user scripted is meant to scroll.
	if action.Do == explore.Swipe || action.Do == explore.Wheel && !action.Scripted {
		defer r.post("holdGestures", false)
		// The browser learns of a listener that may cancel with the next frame.
		if err := cmp.Or(p.call(ctx, r, nil, "holdGestures", true), p.drawFrame(ctx, true)); err != nil {
			return err
		}
	}
	to := point{at.X + float64(action.X), at.Y + float64(action.Y)}
	allowedAt := func(at point) error { return p.checkSpot(ctx, action, at) }
	if err := allowedAt(at); err != nil {
		return err
	}
	if action.Do == explore.Swipe {
		return p.swipe(ctx, at, to, action.Text == explore.Cancelled, allowedAt)
	}
	if err := p.mouse(ctx, "mouseMoved", at, nil); err != nil || action.Do == explore.Hover {
		return err
	}
	// The facts are read again after the move, because hovering can put something else under the pointer.
	checkPointer := func() error { return p.checkSpot(ctx, action, p.pointer) }
	switch action.Do {
	case explore.Click:
		return p.click(ctx, "left", 1, checkPointer)
	case explore.DoubleClick:
		return p.click(ctx, "left", 2, checkPointer)
	case explore.RightClick:
		return p.click(ctx, "right", 1, checkPointer)
	case explore.Wheel:
		return p.mouse(ctx, "mouseWheel", at, cdp.Params{"deltaX": action.X, "deltaY": action.Y})
	}
	var zone *point
	if err := p.call(ctx, r, &zone, "dropPoint"); err != nil {
		return err
	}
	if zone != nil && !action.Scripted {
		to = point{origin.X + zone.X, origin.Y + zone.Y}
	}
	return p.drag(ctx, to, allowedAt)
}

// checkSpot applies the refusal rules to whatever lies at a point of the viewport, following it into frames.
func (p *Page) checkSpot(ctx context.Context, action archive.Action, at point) error {
	for r := p.top(); r != nil; {
		var found struct {
			ID    int
			Facts explore.Facts
		}
		if err := p.call(ctx, r, &found, "factsAt", at.X, at.Y); err != nil {
			return err
		}
		parent := r
		r = nil
		for _, child := range p.readable() {
			if found.Facts.IsFrame && child.frame.parent == parent.frame && child.frame.ownerID == found.ID {
				holder, err := p.ownerOf(ctx, child.frame, false)
				if err != nil {
					return err
				}
				r, at = child, point{at.X - holder.X, at.Y - holder.Y}
			}
		}
		if r == nil {
			return check(action, found.Facts)
		}
	}
	return &hindrance{outcome: missing}
}
