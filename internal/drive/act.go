package drive

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
)

// The outcomes of an action that was not carried out.
const (
	missing = "the control is missing"
	covered = "the control is covered or out of reach"
	// Declined is followed by the refusal rule.
	Declined = "declined: "
)

// Outcome is how a step went.
type Outcome struct {
	// Text is evidence.Performed, or says what stood in the way.
	Text string
	// Objection is set if a refusal rule did, and Checks then counts how often the rules had run. Only a step without a seal is declined.
	Objection *explore.Objection
	Checks    int
}

// notDone ends an action early, with its outcome.
type notDone struct {
	outcome string
	refusal *explore.Objection
}

func (e *notDone) Error() string { return e.outcome }

// actor turns an action into input.
type actor struct {
	*tab
	targets   *targets
	poller    *poller
	screen    *screen
	shield    *shield
	clock     *clock
	input     *input
	navigator *navigator
	budget    *budget
	emulator  *emulator

	// checks counts the runs of the refusal rules in this step.
	checks int
}

func (a *actor) perform(ctx context.Context, action archive.Action) (Outcome, error) {
	a.shield.objection, a.checks = nil, 0
	a.shield.hideStyle()
	a.announce(action)

	outcome := Outcome{Text: evidence.Performed}
	var stopped *notDone
	var probe *ProbeError
	err := a.act(ctx, action)
	// A pass that could not reach the control is sealed like the others.
	a.seal(ctx, action)
	switch {
	case errors.As(err, &stopped):
		outcome = Outcome{stopped.outcome, stopped.refusal, a.checks}
	case errors.As(err, &probe):
		outcome.Text = probe.Error()
	case cdp.Refused(err), errors.Is(err, errGone):
		outcome.Text = missing
	case err != nil:
		return outcome, err
	}
	if action.Do != explore.Wait {
		if err := a.clock.redraw(ctx); err != nil {
			return outcome, err
		}
	}
	if err := a.input.withdrawPointer(ctx); err != nil {
		return outcome, err
	}
	if err := a.clock.advanceAndShow(ctx, action.WaitMs); err != nil {
		return outcome, err
	}
	return outcome, a.input.withdrawPointer(ctx)
}

// announce keeps the shield up until the network is sealed.
func (a *actor) announce(action archive.Action) {
	rules := a.config.Proxy.SendRules()
	a.poller.announce(stepState{
		Step: action.N, HoldsNavigation: rules.HoldsNavigations(),
		ShieldPointer: rules.Holding && !rules.Sealed, ShieldFocus: action.Do == explore.Key && !action.Scripted && !rules.Sealed,
	})
}

// seal comes after the scroll to a control, and before the pointer or the focus reaches it.
func (a *actor) seal(ctx context.Context, action archive.Action) {
	if action.Sealed == "" || a.config.Proxy.SendRules().Sealed {
		return
	}
	defer a.budget.excuse(time.Now())
	a.config.Proxy.Seal(ctx)
	a.announce(action)
}

func (a *actor) act(ctx context.Context, action archive.Action) error {
	if a.input.pressed {
		a.input.pressed = false
		if err := a.input.mouse(ctx, leftUp, offPage); err != nil {
			return err
		}
	}
	if action.Do == explore.Wait {
		return nil
	}
	if explore.IsCondition(action.Do) {
		return a.emulator.set(ctx, action)
	}
	if explore.Navigates(action.Do) {
		a.seal(ctx, action)
		return a.navigator.navigate(ctx, action)
	}
	r := a.targets.top()
	if action.On != nil {
		r = a.targets.documentAt(action.On.Frame)
	}
	if r == nil || a.targets.topIsLeaving() {
		return &notDone{outcome: missing}
	}
	control := archive.Control{Tag: "html"}
	if action.On != nil {
		control = *action.On
	}
	origin, err := a.aim(ctx, r, control)
	if err != nil {
		return err
	}
	a.seal(ctx, action)
	if action.Do == explore.Check || action.Do == explore.Expect {
		if click, err := a.inspect(ctx, r, action); !click {
			return err
		}
		action.Do = explore.Click
	}
	switch action.Do {
	case explore.Scroll:
		return a.call(ctx, r, nil, "scroll", control.Tag != "html", action.X, action.Y)
	case explore.Play:
		return a.call(ctx, r, nil, "play")
	case explore.OtherTab:
		return a.call(ctx, r, nil, "emptyStorageElsewhere")
	case explore.Leave:
		return errors.Join(a.call(ctx, r, nil, "focus"), a.input.mouse(ctx, mouseMove, offPage))
	case explore.Focus, explore.Key, explore.Type, explore.Fill, explore.Select, explore.Upload, explore.Paste, explore.Compose:
		err = a.actWithKeys(ctx, r, action)
	default:
		err = a.actWithPointer(ctx, r, origin, action)
	}
	if stopped := (*notDone)(nil); errors.As(err, &stopped) && stopped.refusal != nil && (action.Do == explore.Hover || action.Do == explore.Focus) {
		return cmp.Or(a.shield.showStyle(ctx, r, action.Do), err)
	}
	return err
}

// aim finds a control and scrolls to it. It returns where the control's document lies in the viewport.
func (a *actor) aim(ctx context.Context, r *realm, control archive.Control) (origin point, err error) {
	var aimed struct{ Found, Scrolled bool }
	if err := a.call(ctx, r, &aimed, "aim", control); err != nil {
		return origin, err
	}
	if !aimed.Found {
		return origin, &notDone{outcome: missing}
	}
	for f := r.frame; f.parent != nil; f = f.parent {
		holder, err := a.targets.ownerOf(ctx, f, true)
		if err != nil {
			return origin, err
		}
		origin, aimed.Scrolled = point{origin.X + holder.X, origin.Y + holder.Y}, aimed.Scrolled || holder.Scrolled
	}
	if aimed.Scrolled {
		err = a.clock.redraw(ctx)
	}
	return origin, err
}

// check applies the refusal rules to the page as it is now, which may not be as it was when the step was planned.
func (a *actor) check(action archive.Action, facts explore.Facts) error {
	return a.decline(action, explore.Refuse(action.Do, action.Text, facts))
}

// decline also stops where the planning pass did, so that what is flagged on its side alone is not operated here.
func (a *actor) decline(action archive.Action, objection *explore.Objection) error {
	a.checks++
	if action.Declined != "" && a.checks >= action.DeclinedAt {
		objection = cmp.Or(objection, &explore.Objection{Rule: action.Declined, Evidence: "the reference's control is flagged"})
	} else if action.Scripted || a.config.Proxy.SendRules().Permits(objection) {
		return nil
	}
	return &notDone{outcome: Declined + cmp.Or(action.Declined, objection.Rule), refusal: objection}
}

// focus gives the focus to the control that was aimed at. A box that listens for keys takes it itself if it would go to a flagged control inside.
func (a *actor) focus(ctx context.Context, r *realm, action archive.Action) error {
	try := func(itself bool) error {
		var facts explore.Facts
		if err := a.call(ctx, r, &facts, "focusFacts", itself); err != nil {
			return err
		}
		touch := explore.Focus
		if action.Do == explore.Compose {
			touch = action.Do
		}
		if err := a.decline(action, explore.Refuse(touch, "", facts)); err != nil {
			return err
		}
		return a.call(ctx, r, nil, "focus", itself, action.Do == explore.Focus)
	}
	err := try(false)
	if stopped := (*notDone)(nil); errors.As(err, &stopped) && action.Do == explore.Key {
		return try(true)
	}
	return err
}

func (a *actor) actWithKeys(ctx context.Context, r *realm, action archive.Action) error {
	// A scripted key with no selector goes wherever the focus is.
	if action.On != nil {
		if err := a.focus(ctx, r, action); err != nil || action.Do == explore.Focus {
			return err
		}
	}
	keys := []string{action.Text}
	switch action.Do {
	case explore.Upload:
		return a.upload(ctx, r, action)
	case explore.Paste:
		return a.paste(ctx, r, action.Text)
	case explore.Compose:
		return a.compose(ctx, action.Text)
	case explore.Type:
		keys = strings.Split(action.Text, "")
	case explore.Fill, explore.Select:
		var err error
		if keys, err = a.enter(ctx, r, action.Text); err != nil {
			return err
		}
	}
	// A handler may move the focus, even between a key's going down and its effect.
	checkFocus := func() error {
		var facts explore.Facts
		if err := a.call(ctx, r, &facts, "focused"); err != nil {
			return err
		}
		if facts.IsFrame && !action.Scripted {
			return &notDone{outcome: covered}
		}
		return cmp.Or(a.decline(action, a.shield.objection), a.check(action, facts))
	}
	for _, name := range keys {
		if err := a.input.press(ctx, name, checkFocus); err != nil {
			return err
		}
	}
	return nil
}

func (a *actor) actWithPointer(ctx context.Context, r *realm, origin point, action archive.Action) error {
	var spot *point
	if err := a.call(ctx, r, &spot, "point"); err != nil {
		return err
	}
	if spot == nil {
		return &notDone{outcome: covered}
	}
	at := point{origin.X + spot.X, origin.Y + spot.Y}
	// A wheel that the user scripted is meant to scroll.
	if action.Do == explore.Swipe || action.Do == explore.Wheel && !action.Scripted {
		defer r.post("holdGestures", false)
		// The browser learns of a listener that may cancel with the next frame.
		if err := cmp.Or(a.call(ctx, r, nil, "holdGestures", true), a.screen.drawFrame(ctx, cdp.Displayed)); err != nil {
			return err
		}
	}
	if action.Do == explore.Click && action.Text == explore.Outside {
		at = point{origin.X + 4, origin.Y + 4}
	}
	to := point{at.X + float64(action.X), at.Y + float64(action.Y)}
	allowedAt := func(at point) error { return a.checkSpot(ctx, action, at) }
	if err := allowedAt(at); err != nil {
		return err
	}
	if action.Do == explore.Swipe {
		return a.input.swipe(ctx, at, to, action.Text == explore.Cancelled, allowedAt)
	}
	if err := a.input.mouse(ctx, mouseMove, at); err != nil || action.Do == explore.Hover {
		return err
	}
	// The facts are read again after the move, because hovering can put something else under the pointer.
	checkPointer := func() error { return a.checkSpot(ctx, action, a.input.pointer) }
	switch action.Do {
	case explore.Click:
		return a.input.click(ctx, cdp.MouseEvent{Button: "left", Modifiers: int64(modifierBits[action.Text])}, 1, checkPointer)
	case explore.Press:
		a.input.pressed = true
		return a.input.mouse(ctx, leftDown, at)
	case explore.DoubleClick:
		return a.input.click(ctx, cdp.MouseEvent{Button: "left"}, 2, checkPointer)
	case explore.RightClick:
		return a.input.click(ctx, cdp.MouseEvent{Button: "right"}, 1, checkPointer)
	case explore.Wheel:
		return a.input.mouse(ctx, cdp.MouseEvent{Type: "mouseWheel", DeltaX: float64(action.X), DeltaY: float64(action.Y)}, at)
	}
	var zone *point
	if err := a.call(ctx, r, &zone, "dropPoint"); err != nil {
		return err
	}
	if zone != nil && !action.Scripted {
		to = point{origin.X + zone.X, origin.Y + zone.Y}
	}
	return a.input.drag(ctx, to, allowedAt)
}

// checkSpot applies the refusal rules to whatever lies at a point of the viewport, following it into frames.
func (a *actor) checkSpot(ctx context.Context, action archive.Action, at point) error {
	for r := a.targets.top(); r != nil; {
		var found struct {
			ID    int
			Facts explore.Facts
		}
		if err := a.call(ctx, r, &found, "factsAt", at.X, at.Y); err != nil {
			return err
		}
		parent := r
		r = nil
		for _, child := range a.targets.readable() {
			if found.Facts.IsFrame && child.frame.parent == parent.frame && child.frame.ownerID == found.ID {
				holder, err := a.targets.ownerOf(ctx, child.frame, false)
				if err != nil {
					return err
				}
				r, at = child, point{at.X - holder.X, at.Y - holder.Y}
			}
		}
		if r == nil {
			return a.check(action, found.Facts)
		}
	}
	return &notDone{outcome: missing}
}
