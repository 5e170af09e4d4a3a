package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"strings"
	"time"
	"unicode"

	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

type point struct{ X, Y float64 }

var offPage = point{-5, -5}

type key struct {
	key, code, text string
	keyCode         int
}

var namedKeys = map[string]key{
	"ArrowLeft": {keyCode: 37}, "ArrowUp": {keyCode: 38}, "ArrowRight": {keyCode: 39}, "ArrowDown": {keyCode: 40},
	"Enter": {keyCode: 13, text: "\r"}, "Space": {keyCode: 32, key: " ", text: " "}, "Escape": {keyCode: 27}, "Tab": {keyCode: 9},
	"Backspace": {keyCode: 8}, "Delete": {keyCode: 46}, "Home": {keyCode: 36}, "End": {keyCode: 35}, "PageUp": {keyCode: 33}, "PageDown": {keyCode: 34},
}

// KnownKey reports whether name is one character, or a key such as Enter or ArrowDown.
func KnownKey(name string) bool {
	_, named := namedKeys[name]
	return named || len([]rune(name)) == 1
}

func keyFor(name string) key {
	if name == " " {
		name = "Space"
	}
	if k, named := namedKeys[name]; named {
		if k.code = name; k.key == "" {
			k.key = name
		}
		return k
	}
	k := key{key: name, text: name}
	switch upper := strings.ToUpper(name); {
	case len(upper) != 1:
	case unicode.IsLetter(rune(upper[0])):
		k.code, k.keyCode = "Key"+upper, int(upper[0])
	case unicode.IsDigit(rune(upper[0])):
		k.code, k.keyCode = "Digit"+upper, int(upper[0])
	}
	return k
}

// input sends one trusted event, and lets the page finish with it.
func (p *Page) input(ctx context.Context, method string, params cdp.Params) error {
	p.mu.Lock()
	p.guard.departures = nil
	p.mu.Unlock()
	reply := p.session.Post(method, params)
	// Moves, touches and wheel turns wait for a frame, and nothing says when they have reached the page's queue.
	// Touches and wheel turns are aimed by the compositor, so for them the frame must be displayed.
	composited := params["type"] == "mouseWheel" || method == "Input.dispatchTouchEvent"
	if p.config.Browser.StepsFrames && (composited || params["type"] == "mouseMoved") {
		for deadline := time.Now().Add(showLimit); time.Now().Before(deadline); {
			select {
			case <-reply.Done():
				deadline = time.Time{}
			case <-time.After(time.Millisecond):
				if err := p.drawFrame(ctx, composited); err != nil {
					return err
				}
			}
		}
		if !isDone(reply) {
			return p.settle(ctx)
		}
	}
	// A handler that navigates, or blocks on a request, keeps the answer back until the driver has played its part.
	if !p.await(ctx, hangLimit, func() bool { return isDone(reply) || p.leaving() }, reply.Done()) {
		if err := p.interrupted(ctx); err != nil {
			return err
		}
		return ErrHung
	}
	if !p.virtual() {
		_, err := p.judgeIntercepted(ctx)
		return err
	}
	if err := p.pollAll(ctx, pollOptions{}); err != nil {
		return err
	}
	return p.finishInstant(ctx, false)
}

// press sends one key. allowed is asked before it goes down, and for Enter again before it takes effect.
func (p *Page) press(ctx context.Context, name string, allowed func() error) error {
	k := keyFor(name)
	send := func(kind, text string) error {
		return p.input(ctx, "Input.dispatchKeyEvent", cdp.Params{"type": kind, "key": k.key, "code": k.code, "windowsVirtualKeyCode": k.keyCode, "text": text})
	}
	err := allowed()
	switch {
	case err != nil:
		return err
	case k.text == "":
		err = send("rawKeyDown", "")
	case name != "Enter":
		err = send("keyDown", k.text)
	default:
		if err = send("rawKeyDown", ""); err == nil && !p.topIsLeaving() {
			if err = allowed(); err == nil {
				err = send("char", k.text)
			}
		}
	}
	return cmp.Or(err, send("keyUp", ""))
}

func (p *Page) mouse(ctx context.Context, kind string, at point, more cdp.Params) error {
	params := cdp.Params{"type": kind, "x": at.X, "y": at.Y}
	maps.Copy(params, more)
	p.pointer = at
	p.shield.overFlagged = p.shield.overFlagged && kind != "mouseMoved"
	return p.input(ctx, "Input.dispatchMouseEvent", params)
}

// click asks allowed before each press and each release, because either can change what is under the pointer.
func (p *Page) click(ctx context.Context, button string, times int, allowed func() error) error {
	for count := 1; count <= times; count++ {
		params := cdp.Params{"button": button, "clickCount": count}
		if err := allowed(); err != nil {
			return err
		}
		if err := p.mouse(ctx, "mousePressed", p.pointer, params); err != nil {
			return err
		}
		if err := p.letGo(ctx, params, allowed); err != nil {
			return err
		}
	}
	return nil
}

// letGo releases a button where the pointer is, or off the page if that is no longer allowed.
func (p *Page) letGo(ctx context.Context, params cdp.Params, allowed func() error) (err error) {
	at := p.pointer
	if !p.topIsLeaving() {
		if err = allowed(); err != nil {
			at = offPage
		}
	}
	return cmp.Or(p.mouse(ctx, "mouseReleased", at, params), err)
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
func (p *Page) drag(ctx context.Context, to point, allowedAt func(point) error) error {
	from, held := p.pointer, cdp.Params{"button": "left", "buttons": 1, "clickCount": 1}
	allowed, released := func() error { return allowedAt(p.pointer) }, cdp.Params{"button": "left", "clickCount": 1}
	if err := checkStroke(from, to, allowedAt); err != nil {
		return err
	}
	if err := p.mouse(ctx, "mousePressed", from, held); err != nil {
		return err
	}
	var carried json.RawMessage
	for move := 1; move <= strokeMoves && carried == nil; move++ {
		if err := allowedAt(from.towards(to, move)); err != nil {
			return cmp.Or(p.mouse(ctx, "mouseReleased", offPage, released), err)
		}
		if err := p.mouse(ctx, "mouseMoved", from.towards(to, move), held); err != nil {
			return err
		}
		p.mu.Lock()
		carried, p.dragged = p.dragged, nil
		p.mu.Unlock()
		if err := p.advance(ctx, strokeMs); err != nil {
			return err
		}
	}
	if p.pointer = to; carried != nil {
		for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
			if allowed() != nil {
				kind = "dragCancel"
			}
			if err := p.input(ctx, "Input.dispatchDragEvent", cdp.Params{"type": kind, "x": to.X, "y": to.Y, "data": carried}); err != nil {
				return err
			}
		}
	}
	return p.letGo(ctx, released, allowed)
}

// swipe draws a finger across, and ends with a lift or with the touch being cancelled.
func (p *Page) swipe(ctx context.Context, from, to point, cancelled bool, allowedAt func(point) error) error {
	touch := func(kind string, at ...point) error {
		fingers := []cdp.Params{}
		for _, finger := range at {
			fingers = append(fingers, cdp.Params{"x": finger.X, "y": finger.Y})
		}
		return p.input(ctx, "Input.dispatchTouchEvent", cdp.Params{"type": kind, "touchPoints": fingers})
	}
	if err := checkStroke(from, to, allowedAt); err != nil {
		return err
	}
	if err := touch("touchStart", from); err != nil {
		return err
	}
	for move := 1; move <= strokeMoves; move++ {
		if err := allowedAt(from.towards(to, move)); err != nil {
			return cmp.Or(touch("touchCancel"), err)
		}
		if err := cmp.Or(touch("touchMove", from.towards(to, move)), p.advance(ctx, strokeMs)); err != nil {
			return err
		}
	}
	if cancelled {
		return touch("touchCancel")
	}
	return touch("touchEnd")
}

// resize narrows the page to three fifths of its width, or restores it. Screenshots keep their size.
func (p *Page) resize(ctx context.Context, r *realm, restore bool) error {
	settings := p.config.Settings
	if p.config.Browser.Mode == chromium.Visible {
		return nil
	}
	width := settings.Width
	if !restore {
		width = width * 3 / 5
	}
	err := p.wait(ctx, p.session.Post("Emulation.setDeviceMetricsOverride", cdp.Params{
		"width": width, "height": settings.Height, "screenWidth": settings.Width, "screenHeight": settings.Height,
		"deviceScaleFactor": settings.Scale, "mobile": false, "dontSetVisibleSize": true,
	}), nil)
	// The page hears of it by another road than the answer takes.
	for now, deadline := 0, time.Now().Add(showLimit); err == nil && now != width && time.Now().Before(deadline); {
		err = p.call(ctx, r, &now, "width")
	}
	return err
}
