package drive

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

type point struct{ X, Y float64 }

var offPage = point{-5, -5}

type key struct {
	key, code, text    string
	keyCode, modifiers int
}

var namedKeys = map[string]key{
	"ArrowLeft": {keyCode: 37}, "ArrowUp": {keyCode: 38}, "ArrowRight": {keyCode: 39}, "ArrowDown": {keyCode: 40},
	"Enter": {keyCode: 13, text: "\r"}, "Space": {keyCode: 32, key: " ", text: " "}, "Escape": {keyCode: 27}, "Tab": {keyCode: 9},
	"Backspace": {keyCode: 8}, "Delete": {keyCode: 46}, "Home": {keyCode: 36}, "End": {keyCode: 35}, "PageUp": {keyCode: 33}, "PageDown": {keyCode: 34},
}

var modifierBits = map[string]int{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

// keyFor takes one character or a key's name, with any modifiers before it, as in Control+k.
func keyFor(name string) key {
	if modifier, rest, _ := strings.Cut(name, "+"); modifierBits[modifier] != 0 && rest != "" {
		if modifier == "Shift" && len(rest) == 1 {
			rest = strings.ToUpper(rest)
		}
		k := keyFor(rest)
		k.modifiers |= modifierBits[modifier]
		if modifier != "Shift" {
			k.text = ""
		}
		return k
	}
	if name == " " {
		name = "Space"
	}
	if k, named := namedKeys[name]; named {
		k.code, k.key = name, cmp.Or(k.key, name)
		return k
	}
	k := key{key: name, text: name}
	switch upper := strings.ToUpper(name); {
	case len(upper) != 1:
	case name == "/":
		k.code, k.keyCode = "Slash", 191
	case unicode.IsLetter(rune(upper[0])):
		k.code, k.keyCode = "Key"+upper, int(upper[0])
	case unicode.IsDigit(rune(upper[0])):
		k.code, k.keyCode = "Digit"+upper, int(upper[0])
	}
	return k
}

// input sends trusted events.
type input struct {
	*tab
	targets *targets
	poller  *poller
	screen  *screen
	shield  *shield
	clock   *clock
	budget  *budget

	pointer point
	// pressed is set while a step holds the button down.
	pressed bool
	// dragged is what a native drag carries. tab.mu guards it.
	dragged *cdp.DragData
}

// pasted is text that is entered with no keys, and composed text that an input method has yet to confirm.
type (
	pasted   string
	composed string
)

// send sends one trusted event, and lets the page finish with it.
func (in *input) send(ctx context.Context, event any) error {
	in.config.Proxy.KeepNavigations()
	// Moves, touches and wheel turns wait for a frame. Touches and wheel turns are aimed by the compositor, so theirs must be displayed.
	var reply *cdp.Call
	needsFrame, kind := false, cdp.Displayed
	switch event := event.(type) {
	case cdp.MouseEvent:
		reply, needsFrame = in.session.Mouse(event), event.Type == "mouseMoved" || event.Type == "mouseWheel"
		if event.Type == "mouseMoved" {
			kind = cdp.Undisplayed
		}
	case cdp.TouchEvent:
		reply, needsFrame = in.session.Touch(event), true
	case cdp.KeyEvent:
		reply = in.session.Key(event)
	case pasted:
		reply = in.session.InsertText(string(event))
	case composed:
		reply = in.session.Compose(string(event))
	case cdp.DragEvent:
		reply = in.session.Drag(event)
	}
	// Nothing says when they have reached the page's queue.
	for deadline := time.Now().Add(showLimit); needsFrame && in.config.Browser.StepsFrames && !isDone(reply); {
		if time.Now().After(deadline) {
			return in.clock.settle(ctx)
		}
		select {
		case <-reply.Done():
		case <-time.After(time.Millisecond):
			if err := in.screen.drawFrame(ctx, kind); err != nil {
				return err
			}
		}
	}
	// A handler that navigates, or blocks on a request, keeps the answer back until the driver has played its part.
	if !in.await(ctx, hangLimit, func() bool { return isDone(reply) || in.targets.leaving() }, reply.Done()) {
		if err := in.budget.interrupted(ctx); err != nil {
			return err
		}
		return ErrHung
	}
	if !in.virtual() {
		_, err := in.shield.judgeIntercepted(ctx)
		return err
	}
	if err := in.poller.poll(ctx); err != nil {
		return err
	}
	return in.clock.finishInstant(ctx, false)
}

// press sends one key. allowed is asked before it goes down, and for Enter again before it takes effect.
func (in *input) press(ctx context.Context, name string, allowed func() error) error {
	k := keyFor(name)
	down := cdp.KeyEvent{Type: "rawKeyDown", Key: k.key, Code: k.code, WindowsVirtualKeyCode: int64(k.keyCode), Modifiers: int64(k.modifiers)}
	typed, up := down, down
	typed.Type, typed.Text, up.Type = "keyDown", k.text, "keyUp"
	err := allowed()
	switch {
	case err != nil:
		return err
	case k.text == "":
		err = in.send(ctx, down)
	case k.key != "Enter":
		err = in.send(ctx, typed)
	default:
		if err = in.send(ctx, down); err == nil && !in.targets.topIsLeaving() {
			if err = allowed(); err == nil {
				typed.Type = "char"
				err = in.send(ctx, typed)
			}
		}
	}
	return cmp.Or(err, in.send(ctx, up))
}

var (
	mouseMove = cdp.MouseEvent{Type: "mouseMoved"}
	leftDown  = cdp.MouseEvent{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1}
	leftMove  = cdp.MouseEvent{Type: "mouseMoved", Button: "left", Buttons: 1, ClickCount: 1}
	leftUp    = cdp.MouseEvent{Type: "mouseReleased", Button: "left", ClickCount: 1}
)

func (in *input) mouse(ctx context.Context, event cdp.MouseEvent, at point) error {
	// Chromium takes a pointer that has never moved to be in the corner, so what lies there would not be entered.
	if in.pointer == (point{}) && at != offPage {
		if err := in.mouse(ctx, mouseMove, offPage); err != nil {
			return err
		}
	}
	event.X, event.Y, in.pointer = at.X, at.Y, at
	in.shield.overFlagged = in.shield.overFlagged && event.Type != "mouseMoved"
	return in.send(ctx, event)
}

// withdrawPointer takes the pointer off the page if a flagged control has come to lie under it.
func (in *input) withdrawPointer(ctx context.Context) error {
	if _, err := in.shield.judgeIntercepted(ctx); err != nil || !in.shield.overFlagged || in.targets.topIsLeaving() {
		return err
	}
	return in.mouse(ctx, mouseMove, offPage)
}

// click asks allowed before each press and each release, because either can change what is under the pointer.
func (in *input) click(ctx context.Context, event cdp.MouseEvent, times int64, allowed func() error) error {
	for event.ClickCount = 1; event.ClickCount <= times; event.ClickCount++ {
		event.Type = "mousePressed"
		if err := allowed(); err != nil {
			return err
		}
		if err := in.mouse(ctx, event, in.pointer); err != nil {
			return err
		}
		if err := in.letGo(ctx, event, allowed); err != nil {
			return err
		}
	}
	return nil
}

// letGo releases a button where the pointer is, or off the page if that is no longer allowed.
func (in *input) letGo(ctx context.Context, event cdp.MouseEvent, allowed func() error) (err error) {
	event.Type = "mouseReleased"
	at := in.pointer
	if !in.targets.topIsLeaving() {
		if err = allowed(); err != nil {
			at = offPage
		}
	}
	return cmp.Or(in.mouse(ctx, event, at), err)
}

// strokeMoves is how many moves a drag or a swipe is made of, and strokeMs the page time after each.
const (
	strokeMoves = 3
	strokeMs    = 32
)

func (from point) towards(to point, move int) point {
	share := float64(move) / strokeMoves
	return point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}
}

// checkStroke asks allowed about each point of a stroke. Letting go over a bin deletes as surely as pressing it.
func checkStroke(from, to point, allowed func(point) error) error {
	for move := strokeMoves; move >= 0; move-- {
		if err := allowed(from.towards(to, move)); err != nil {
			return err
		}
	}
	return nil
}

// drag presses where the pointer is and lets go at to, a frame or two at a time. It carries out a native drag too.
func (in *input) drag(ctx context.Context, to point, allowedAt func(point) error) error {
	from, allowed := in.pointer, func() error { return allowedAt(in.pointer) }
	if err := checkStroke(from, to, allowedAt); err != nil {
		return err
	}
	if err := in.mouse(ctx, leftDown, from); err != nil {
		return err
	}
	var carried *cdp.DragData
	for move := 1; move <= strokeMoves && carried == nil; move++ {
		if err := allowedAt(from.towards(to, move)); err != nil {
			return cmp.Or(in.mouse(ctx, leftUp, offPage), err)
		}
		if err := in.mouse(ctx, leftMove, from.towards(to, move)); err != nil {
			return err
		}
		in.mu.Lock()
		carried, in.dragged = in.dragged, nil
		in.mu.Unlock()
		if err := in.clock.advance(ctx, strokeMs); err != nil {
			return err
		}
	}
	in.pointer = to
	if carried != nil {
		for _, event := range []cdp.DragEvent{{Type: "dragEnter"}, {Type: "dragOver"}, {Type: "drop"}} {
			if allowed() != nil {
				event.Type = "dragCancel"
			}
			event.X, event.Y, event.Data = to.X, to.Y, carried
			if err := in.send(ctx, event); err != nil {
				return err
			}
		}
	}
	return in.letGo(ctx, leftUp, allowed)
}

// swipe draws a finger across, and ends with a lift or with the touch being cancelled.
func (in *input) swipe(ctx context.Context, from, to point, cancelled bool, allowedAt func(point) error) error {
	touch := func(event cdp.TouchEvent, at ...point) error {
		event.TouchPoints = []*cdp.TouchPoint{}
		for _, finger := range at {
			event.TouchPoints = append(event.TouchPoints, &cdp.TouchPoint{X: finger.X, Y: finger.Y})
		}
		return in.send(ctx, event)
	}
	if err := checkStroke(from, to, allowedAt); err != nil {
		return err
	}
	if err := touch(cdp.TouchEvent{Type: "touchStart"}, from); err != nil {
		return err
	}
	for move := 1; move <= strokeMoves; move++ {
		if err := allowedAt(from.towards(to, move)); err != nil {
			return cmp.Or(touch(cdp.TouchEvent{Type: "touchCancel"}), err)
		}
		if err := cmp.Or(touch(cdp.TouchEvent{Type: "touchMove"}, from.towards(to, move)), in.clock.advance(ctx, strokeMs)); err != nil {
			return err
		}
	}
	if cancelled {
		return touch(cdp.TouchEvent{Type: "touchCancel"})
	}
	return touch(cdp.TouchEvent{Type: "touchEnd"})
}
