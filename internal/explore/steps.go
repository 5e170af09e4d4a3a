package explore

import (
	"cmp"
	"slices"

	"github.com/clonegate/clonegate/archive"
)

// The things that an action can do.
const (
	Wait   = "wait"
	Scroll = "scroll"
	Hover  = "hover"
	Focus  = "focus"
	// The text of a Click is a key that is held down meanwhile.
	Click       = "click"
	DoubleClick = "double-click"
	RightClick  = "right-click"
	Drag        = "drag"
	Wheel       = "wheel"
	Key         = "key"
	Type        = "type"
	// Fill replaces a field's value with its text, where Type adds to it. Select chooses the option with that label or value.
	Fill   = "fill"
	Select = "select"
	// Check ticks a box, or clears it if its text is Off.
	Check = "check"
	// Upload gives a file field the file at its text, or else a small one of a kind that it takes.
	Upload = "upload"
	// Expect is done only if its control shows its text.
	Expect = "expect"
	// Press holds the pointer down on a control until the next step, and clicks nothing.
	Press = "press"
	// Swipe draws a finger across, and lifts it unless its text is Cancelled.
	Swipe = "swipe"
	// Resize gives the window the size X by Y. With none it narrows it, or gives it its width back if its text is Restored.
	Resize = "resize"
	// Play starts audio or video, as its own button would.
	Play = "play"
	// Emulate sets the preference in its text, such as "prefers-color-scheme: dark", or Print, Touch or Dense. It and Resize undo each other.
	Emulate = "emulate"
	// From Slow on, requests for data take SlowMs, and from Failing on they get an error. Their text is a Template, or empty for all.
	Slow    = "slow"
	Failing = "failing"
	// From Succeeding on, a write that is held back gets a made-up success, and no error.
	Succeeding = "succeeding"
	// Paste pastes its text. Compose enters its text through an input method, and confirms that with Enter.
	Paste   = "paste"
	Compose = "compose"
	// OtherTab has local storage emptied as if by another tab.
	OtherTab = "other-tab"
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
func Operates(do string) bool { return do != Wait && do != Scroll && do != Expect && !IsCondition(do) }

// IsCondition is true for the steps that change the page's surroundings.
func IsCondition(do string) bool {
	return slices.Contains([]string{Resize, Emulate, Slow, Failing, Succeeding}, do)
}

// AltersAnswers is true for the conditions under which requests for data are slow or fail.
func AltersAnswers(step archive.Action) bool { return step.Do == Slow || step.Do == Failing }

// Navigates is true for the browser's own buttons.
func Navigates(do string) bool { return slices.Contains([]string{Reload, Back, Forward, Goto}, do) }

// The texts that vary a Swipe, a Resize, a Check and an Emulate.
const (
	Cancelled = "cancelled"
	Restored  = "restored"
	Off       = "off"
	Print     = "print"
	Touch     = "a touch screen"
	Dense     = "a dense screen"
	Elsewhere = "another time zone"
)

// Page time, in milliseconds.
const (
	ScrollMs = 256
	ActionMs = 384
	// RestMs is a wait long enough for whatever a step has set off to finish.
	RestMs = 2048
	SlowMs = 2048
)

// LoadMoments are the checkpoints after the one at 0, before anything is touched.
var LoadMoments = []int64{300, 1000, 3000, 8000}

// LastWait ends a journey, for the timers that its steps have set on either side.
var LastWait = archive.Action{Do: Wait, WaitMs: 10_000}

// WholeLoad is the one wait that leads to the last of them.
var WholeLoad = archive.Action{N: 1, Do: Wait, WaitMs: LoadMoments[len(LoadMoments)-1]}

// LoadSteps are the waits that lead to them.
func LoadSteps() (steps []archive.Action) {
	before := int64(0)
	for _, moment := range LoadMoments {
		steps, before = append(steps, archive.Action{Do: Wait, WaitMs: moment - before}), moment
	}
	return steps
}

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

// newLook is a step that runs no handler, and is only for the style that it brings. again is one that has been taken before.
const (
	newLook Novelty = -1
	again   Novelty = -2
)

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
	// HoldsControls marks one that probably only listens for those inside it.
	Focused, HoldsControls bool
	// FocusLook is the same for controls that the same :focus rules apply to, and empty if none does. PressLook is the same for :active.
	FocusLook, PressLook string
	// Input is the type of a field, or "media" for audio or video with controls.
	Input string
	Field Field
	Facts Facts
}

// Step is one action on a candidate.
type Step struct {
	On       Candidate
	Do, Text string
	// Y is a scroll's offset, and Dialog the answer to a dialog.
	Y       int
	Dialog  string
	novelty Novelty
	// declined is the rule that stopped it when it was taken without a seal.
	declined string
	// round tells a step from the same one at another time, and then are the steps that must follow it.
	round string
	then  []Step
	// reopens is set on a step that is taken again, to bring back what it showed.
	reopens bool
}

// Action returns the step as it is stored, but for its control.
func (s Step) Action() archive.Action {
	action := archive.Action{Do: s.Do, Text: s.Text, Y: s.Y, Dialog: s.Dialog, WaitMs: ActionMs}
	switch s.Do {
	case Drag:
		action.X, action.Y = 90, cmp.Or(s.Y, 30)
	case Swipe:
		action.X = -90
	case Wheel:
		action.Y = 120
	}
	return action
}

// Seal returns the refusal rule under which a step must be taken, or "". With followsLinks, a plain link within the app needs none.
func (s Step) Seal(followsLinks bool) string {
	objection := Refuse(s.Do, s.Text, s.On.Facts)
	switch {
	case s.declined != "":
		return s.declined
	case s.Dialog == Accept:
		return RuleDialog
	// The page's facts are those of a spot on it, which a key does not reach.
	case objection == nil, s.On.IsPage && s.Do == Key, followsLinks && objection.IsPlainLink():
		return ""
	}
	return objection.Rule
}

// isFlagged is true if a step needs a seal, or one that must follow it does.
func (s Step) isFlagged() bool {
	return s.Seal(false) != "" || slices.ContainsFunc(s.then, Step.isFlagged)
}

// IsRepeat is true for a step on a control that has been used before.
func (s Step) IsRepeat() bool { return s.novelty == again }

// Resets guesses at a step that undoes what the others have built up.
func (s Step) Resets() bool { return s.Do == Resize || resetWord.MatchString(s.On.Name) }

// Renumber numbers the steps that are left of a journey. A seal that began with a step which has gone begins with the next one that has stayed.
func Renumber(left, all []archive.Action) []archive.Action {
	left = slices.Clone(left)
	sealed := slices.IndexFunc(all, func(step archive.Action) bool { return step.Sealed != "" })
	for i := range left {
		if sealed >= 0 && left[i].N > all[sealed].N && left[i].Sealed == "" {
			left[i].Sealed = all[sealed].Sealed
		}
		left[i].N = i + 1
	}
	return left
}

// look is the same for the steps that only show a style, if they show the same one.
func (s Step) look() string {
	if s.Do == Press {
		return Press + s.On.PressLook
	}
	return s.On.FocusLook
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

// StepsFor lists what is worth doing to c. page is its document, whose handlers hear of it too.
func StepsFor(c, page Candidate) (steps []Step) {
	offer := func(do, text string, anyway bool, types ...string) {
		if novelty, listens := c.listens(types...); listens || anyway {
			steps = append(steps, Step{On: c, Do: do, Text: text, novelty: novelty})
		}
	}
	// A field's own key handlers, and the page's delegated ones, are reached by using the field.
	fieldEvents := slices.Concat(Triggers[Type], Triggers[Key], Triggers[Focus])
	switch {
	case c.TakesValue():
		if values := Values(c, Vocabulary{}); len(values) > 0 {
			value := values[0]
			if value == c.Field.Value {
				value = values[min(1, len(values)-1)]
			}
			offer(c.Enter(value).Do, value, true, fieldEvents...)
			steps[0].novelty = max(steps[0].novelty, NewHandler)
		}
		offer(Click, "", false, "click", "mousedown")
	case c.Input == "media":
		steps = append(steps, Step{On: c, Do: Play, novelty: NewCode})
		offer(Click, "", false, pressEvents...)
	case c.Input == "file":
		offer(Upload, "", true, fieldEvents...)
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
	if c.PressLook != "" {
		steps = append(steps, Step{On: c, Do: Press, novelty: newLook})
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
	case s.then != nil:
		return s.then
	case s.Do == Fill && s.round == "" && s.On.TakesText():
		keys = []string{"Enter"}
	case s.Do == Key && s.Text == Keys[0]:
		keys = Keys[1:]
	}
	for _, key := range keys {
		steps = append(steps, Step{On: s.On, Do: Key, Text: key})
	}
	return steps
}
