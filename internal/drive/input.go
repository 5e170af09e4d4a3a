package drive

import (
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode"

	"github.com/clonegate/clonegate/internal/cdp"
)

type point struct{ X, Y float64 }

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
	reply := p.session.Post(method, params)
	// Moves and wheel turns wait for a frame, and nothing says when they have reached the page's queue.
	wheel := params["type"] == "mouseWheel"
	if p.config.Browser.StepsFrames && (wheel || params["type"] == "mouseMoved") {
		for deadline := time.Now().Add(showLimit); time.Now().Before(deadline); {
			select {
			case <-reply.Done():
				deadline = time.Time{}
			case <-time.After(time.Millisecond):
				if err := p.drawFrame(ctx, wheel); err != nil {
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
		return nil
	}
	if err := p.pollAll(ctx, pollOptions{}); err != nil {
		return err
	}
	return p.finishInstant(ctx, false)
}

func (p *Page) press(ctx context.Context, name string) error {
	k := keyFor(name)
	down := cdp.Params{"type": "rawKeyDown", "key": k.key, "code": k.code, "windowsVirtualKeyCode": k.keyCode}
	if k.text != "" {
		down["type"], down["text"] = "keyDown", k.text
	}
	if err := p.input(ctx, "Input.dispatchKeyEvent", down); err != nil {
		return err
	}
	return p.input(ctx, "Input.dispatchKeyEvent", cdp.Params{"type": "keyUp", "key": k.key, "code": k.code, "windowsVirtualKeyCode": k.keyCode})
}

func (p *Page) mouse(ctx context.Context, kind string, at point, more cdp.Params) error {
	params := cdp.Params{"type": kind, "x": at.X, "y": at.Y}
	for name, value := range more {
		params[name] = value
	}
	p.pointer = at
	return p.input(ctx, "Input.dispatchMouseEvent", params)
}

func (p *Page) click(ctx context.Context, button string, times int) error {
	for count := 1; count <= times; count++ {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			if err := p.mouse(ctx, kind, p.pointer, cdp.Params{"button": button, "clickCount": count}); err != nil {
				return err
			}
		}
	}
	return nil
}

// drag presses where the pointer is and lets go at to, a frame or two at a time. It carries out a native drag too.
func (p *Page) drag(ctx context.Context, to point) error {
	const moves = 3
	from, held := p.pointer, cdp.Params{"button": "left", "buttons": 1, "clickCount": 1}
	if err := p.mouse(ctx, "mousePressed", from, held); err != nil {
		return err
	}
	var carried json.RawMessage
	for i := 1.0; i <= moves && carried == nil; i++ {
		if err := p.mouse(ctx, "mouseMoved", point{from.X + (to.X-from.X)*i/moves, from.Y + (to.Y-from.Y)*i/moves}, held); err != nil {
			return err
		}
		p.mu.Lock()
		carried, p.dragged = p.dragged, nil
		p.mu.Unlock()
		if err := p.Advance(ctx, 32); err != nil {
			return err
		}
	}
	if carried != nil {
		for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
			if err := p.input(ctx, "Input.dispatchDragEvent", cdp.Params{"type": kind, "x": to.X, "y": to.Y, "data": carried}); err != nil {
				return err
			}
		}
	}
	return p.mouse(ctx, "mouseReleased", to, cdp.Params{"button": "left", "clickCount": 1})
}
