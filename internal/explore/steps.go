package explore

import "slices"

// The things that an action can do.
const (
	Wait        = "wait"
	Scroll      = "scroll"
	Hover       = "hover"
	Focus       = "focus"
	Click       = "click"
	DoubleClick = "double-click"
	RightClick  = "right-click"
	Drag        = "drag"
	Wheel       = "wheel"
	Key         = "key"
	Type        = "type"
	// Swipe draws a finger across, and lifts it unless its text is Cancelled.
	Swipe = "swipe"
	// Resize narrows the window, or gives it its width back if its text is Restored.
	Resize = "resize"
	// Play starts audio or video, as its own button would.
	Play = "play"
	// Leave takes the pointer and the focus off the page.
	Leave = "leave"
	// These are the browser's own buttons. Goto opens its text, which is an address or a path on the side's own origin.
	Reload  = "reload"
	Back    = "back"
	Forward = "forward"
	Goto    = "goto"
)

// The answers that a step can give to the dialogs that open during it. With none, it dismisses them.
const (
	Accept  = "accept"
	Dismiss = "dismiss"
)

// Operates is false for the steps that only look at a page.
func Operates(do string) bool { return do != Wait && do != Scroll }

// Navigates is true for the browser's own buttons.
func Navigates(do string) bool { return slices.Contains([]string{Reload, Back, Forward, Goto}, do) }

// The texts that vary a Swipe and a Resize.
const (
	Cancelled = "cancelled"
	Restored  = "restored"
)

// Keys are the keys that a page with a key handler is sent, in order.
var Keys = []string{"ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp", "Enter", "Space", "Escape", "Tab"}

var (
	pressEvents = []string{"click", "mousedown", "mouseup", "pointerdown", "pointerup"}
	touchEvents = []string{"touchstart", "touchmove", "touchend"}
)

// Triggers lists the events that each action sends.
var Triggers = map[string][]string{
	Hover: {
		"mouseenter", "mouseover", "mousemove", "mouseleave", "mouseout",
		"pointerenter", "pointerover", "pointermove", "pointerleave", "pointerout",
	},
	Focus:       {"focus", "blur", "focusin", "focusout"},
	Click:       slices.Concat(pressEvents, []string{"toggle"}),
	DoubleClick: {"dblclick"},
	RightClick:  {"contextmenu"},
	Drag:        {"dragstart", "drag", "dragend", "dragenter", "dragover", "drop"},
	Wheel:       {"wheel", "mousewheel"},
	Key:         {"keydown", "keyup", "keypress"},
	Type:        {"input", "beforeinput", "change"},
	Swipe:       slices.Concat(touchEvents, []string{"touchcancel"}),
	Resize:      {"resize"},
}

// Novelty says how much a step promises.
type Novelty int

// The degrees of novelty.
const (
	Repeat     Novelty = iota // no handler that has not run
	NewHandler                // a handler that has not run, although its code has
	NewCode                   // code that has never run
)

// newLook is a step that runs no handler, and is only for the style that it brings.
const newLook Novelty = -1

// Candidate is something that a visitor could operate.
type Candidate struct {
	// Frame and ID tell it from every other while it exists.
	Frame string
	ID    int
	// Shape is the same for controls that look alike, such as the rows of a list.
	Label, Name, Shape string
	// IsPage is true for the document itself, which stands for the window's and the body's handlers too.
	IsPage bool
	// Handlers gives the novelty of each type of event that it listens for.
	Handlers map[string]Novelty
	// Delegated lists the types of event that a handler further out may be waiting for from it.
	Delegated []string
	// Focusable is also true where something inside it takes the focus.
	Clickable, HoverStyled, Focusable, Draggable bool
	// FocusLook is the same for controls that the same :focus rules apply to, and empty if none does.
	FocusLook string
	// Input is the type of a field, or "media" for audio or video with controls.
	Input string
	Facts Facts
}

// Step is one action on a candidate.
type Step struct {
	On       Candidate
	Do, Text string
	// Sealed is the refusal rule that flags it, if any.
	Sealed  string
	novelty Novelty
	// reopens is set on a step that is taken again, to bring back what it showed.
	reopens bool
}

// listens reports whether c has a handler for any of types, and the highest novelty among them.
func (c Candidate) listens(types ...string) (best Novelty, found bool) {
	for _, eventType := range types {
		if novelty, ok := c.Handlers[eventType]; ok {
			best, found = max(best, novelty), true
		}
	}
	return best, found
}

// delegates reports whether a handler further out hears any of types.
func (c Candidate) delegates(types ...string) bool {
	return slices.ContainsFunc(c.Delegated, func(eventType string) bool { return slices.Contains(types, eventType) })
}

var typedText = map[string]string{
	"text": "test", "textarea": "test", "search": "test", "password": "test", "email": "a@example.com", "url": "http://a.test", "tel": "123", "number": "3",
}

// changingKey is the key that changes a field which takes no text.
var changingKey = map[string]string{
	"select": "ArrowDown", "range": "ArrowRight", "date": "ArrowUp", "datetime-local": "ArrowUp", "month": "ArrowUp", "week": "ArrowUp", "time": "ArrowUp",
}

// stepsFor lists what is worth doing to c. page is its document, whose handlers hear of it too.
func stepsFor(c, page Candidate) (steps []Step) {
	offer := func(do, text string, anyway bool, types ...string) {
		if novelty, listens := c.listens(types...); listens || anyway {
			steps = append(steps, Step{On: c, Do: do, Text: text, novelty: novelty})
		}
	}
	// A field's own key handlers, and the page's delegated ones, are reached by using the field.
	fieldEvents := slices.Concat(Triggers[Type], Triggers[Key], Triggers[Focus])
	switch {
	case typedText[c.Input] != "":
		offer(Type, typedText[c.Input], true, fieldEvents...)
		steps[0].novelty = max(steps[0].novelty, NewHandler)
		offer(Click, "", false, "click", "mousedown")
	case changingKey[c.Input] != "":
		offer(Key, changingKey[c.Input], true, fieldEvents...)
	case c.Input == "media":
		steps = append(steps, Step{On: c, Do: Play, novelty: NewCode})
		offer(Click, "", false, pressEvents...)
	case c.Input == "color":
		offer(Focus, "", true, Triggers[Focus]...)
	case c.IsPage:
		offer(Click, "", false, pressEvents...)
		offer(Key, Keys[0], false, Triggers[Key]...)
		if c.Frame == "" {
			offer(Resize, "", false, Triggers[Resize]...)
		}
	default:
		pressed := Triggers[Click]
		if c.Input != "" {
			pressed = slices.Concat(pressed, Triggers[Type])
		}
		offer(Click, "", c.Clickable || c.delegates(pressEvents...), pressed...)
		if c.Focusable {
			// A click gives the focus too, but not the look that a keyboard's visitor gets.
			if _, listens := c.listens(Triggers[Focus]...); !listens && c.FocusLook != "" {
				steps = append(steps, Step{On: c, Do: Focus, novelty: newLook})
			}
			offer(Focus, "", false, Triggers[Focus]...)
			offer(Key, Keys[0], false, Triggers[Key]...)
		}
	}
	// A click hovers first, so a hover of its own is only for what listens, or changes and is not clicked.
	clicked := c.Clickable && Refuse(Click, "", c.Facts) == nil && slices.ContainsFunc(steps, func(s Step) bool { return s.Do == Click })
	offer(Hover, "", !clicked && (c.HoverStyled || c.delegates(Triggers[Hover]...) && !c.delegates(pressEvents...)), Triggers[Hover]...)
	offer(DoubleClick, "", c.delegates(Triggers[DoubleClick]...), Triggers[DoubleClick]...)
	offer(RightClick, "", false, Triggers[RightClick]...)
	offer(Wheel, "", false, Triggers[Wheel]...)
	if novelty, grabs := c.listens("mousedown", "pointerdown", "dragstart"); grabs || c.Draggable {
		own, _ := c.listens("mousemove", "pointermove", "drag", "dragend")
		global, _ := page.listens("mousemove", "pointermove")
		steps = append(steps, Step{On: c, Do: Drag, novelty: max(novelty, own, global, NewHandler)})
	}
	// A finger mostly repeats what the mouse did, so it is only for code that has never run.
	if novelty, _ := c.listens(touchEvents...); novelty == NewCode {
		offer(Swipe, "", false, touchEvents...)
	} else if novelty, _ := c.listens("touchcancel"); novelty == NewCode {
		offer(Swipe, Cancelled, false, "touchcancel")
	}
	return steps
}

// followUps are the steps that go with one: the other keys after the first, Enter after typing, and the old width after a new one.
func followUps(s Step) (steps []Step) {
	var keys []string
	switch {
	case s.Do == Resize:
		return []Step{{On: s.On, Do: Resize, Text: Restored}}
	case s.Do == Type:
		keys = []string{"Enter"}
	case s.Do == Key && s.Text == Keys[0] && changingKey[s.On.Input] == "":
		keys = Keys[1:]
	}
	for _, key := range keys {
		steps = append(steps, Step{On: s.On, Do: Key, Text: key})
	}
	return steps
}
