// Package plan decides what the driver does next, and what it must not do. It is pure: it sees
// only what the driver tells it, and the same sightings always give the same plan.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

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
	// Leave takes the pointer and the focus off the page.
	Leave = "leave"
)

// Keys are the keys that a page with a key handler is sent, in order.
var Keys = []string{"ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp", "Enter", "Space", "Escape", "Tab"}

// Triggers lists the events that each action sends.
var Triggers = map[string][]string{
	Hover: {
		"mouseenter", "mouseover", "mousemove", "mouseleave", "mouseout",
		"pointerenter", "pointerover", "pointermove", "pointerleave", "pointerout",
	},
	Focus:       {"focus", "blur", "focusin", "focusout"},
	Click:       {"click", "mousedown", "mouseup", "pointerdown", "pointerup", "toggle", "change", "input"},
	DoubleClick: {"dblclick"},
	RightClick:  {"contextmenu"},
	Drag:        {"dragstart", "drag", "dragend", "dragenter", "dragover", "drop"},
	Wheel:       {"wheel", "mousewheel"},
	Key:         {"keydown", "keyup", "keypress"},
	Type:        {"input", "beforeinput", "change"},
}

// Novelty says how much a step promises.
type Novelty int

// The degrees of novelty.
const (
	Repeat     Novelty = iota // no handler that has not run
	NewHandler                // a handler that has not run, although its code has
	NewCode                   // code that has never run
)

// MaxSteps bounds the interaction.
const MaxSteps = 80

// allowance bounds the steps of each novelty, so that repeats cannot crowd out the rest.
var allowance = map[Novelty]int{Repeat: 10, NewHandler: 12, NewCode: MaxSteps}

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
	Handlers                                               map[string]Novelty
	Clickable, Delegate, HoverStyled, Focusable, Draggable bool
	// Input is the type of a field.
	Input string
	Facts Facts
}

// Step is one action on a candidate.
type Step struct {
	On       Candidate
	Do, Text string
	novelty  Novelty
}

// Declined is a step that a rule forbids.
type Declined struct {
	Step
	Objection
}

// Interaction remembers what has been tried.
type Interaction struct {
	steps     int
	spent     map[Novelty]int
	tried     map[string]bool
	shapes    map[string]int
	firstSeen map[string]int
	operated  map[string]bool
	// queued are the steps that belong with the last one, such as Enter after typing.
	queued []Step
}

// NewInteraction starts a plan.
func NewInteraction() *Interaction {
	return &Interaction{spent: map[Novelty]int{}, tried: map[string]bool{}, shapes: map[string]int{}, firstSeen: map[string]int{}, operated: map[string]bool{}}
}

// keys gives what each control keeps when a page draws it afresh. The number tells twins apart.
func keys(candidates []Candidate) map[[2]any]string {
	twins, all := map[string]int{}, map[[2]any]string{}
	for _, c := range candidates {
		tag, _, _ := strings.Cut(c.Shape, " ")
		name := c.Name
		if strings.HasPrefix(c.Label, "#") {
			name = c.Label
		} else if name == "" || len(name) > 60 {
			name, _, _ = strings.Cut(strings.TrimPrefix(c.Shape, tag+" "), " ")
		}
		base := c.Frame + " " + tag + " " + name
		twins[base]++
		all[[2]any{c.Frame, c.ID}] = fmt.Sprint(base, " ", twins[base])
	}
	return all
}

// Next chooses among what can be reached now. It also returns the steps that it declines for the first time.
func (p *Interaction) Next(candidates []Candidate) (next *Step, declined []Declined) {
	keyOf := keys(candidates)
	control := func(s Step) string { return keyOf[[2]any{s.On.Frame, s.On.ID}] }
	attempt := func(s Step) string { return control(s) + " " + s.Do + " " + s.Text }
	var open []Step
	for _, c := range candidates {
		for _, step := range stepsFor(c, pageOf(candidates, c.Frame)) {
			if _, known := p.firstSeen[control(step)]; !known {
				p.firstSeen[control(step)] = p.steps
			}
			if p.tried[attempt(step)] {
				continue
			}
			if objection := Refuse(step.Do, step.Text, c.Facts); objection != nil && (!c.IsPage || step.Do != Key) {
				p.tried[attempt(step)] = true
				declined = append(declined, Declined{step, *objection})
			} else if p.spent[step.novelty] < allowance[step.novelty] {
				open = append(open, step)
			}
		}
	}

	p.queued = slices.DeleteFunc(p.queued, func(s Step) bool { return control(s) == "" })
	switch {
	case p.steps >= MaxSteps:
		return nil, declined
	case len(p.queued) > 0:
		next, p.queued = &p.queued[0], p.queued[1:]
	case len(open) == 0:
		return nil, declined
	default:
		best := slices.MinFunc(open, func(a, b Step) int {
			// What has just appeared, such as a menu's items, may not stay.
			fresh := func(s Step) bool {
				return p.steps > 0 && p.firstSeen[control(s)] == p.steps && p.shapes[s.On.Shape+s.Do] < 2
			}
			return cmp.Or(
				compareBool(fresh(b), fresh(a)), cmp.Compare(b.novelty, a.novelty), compareBool(dismisses(a), dismisses(b)),
				cmp.Compare(p.shapes[a.On.Shape+a.Do], p.shapes[b.On.Shape+b.Do]), cmp.Compare(p.firstSeen[control(b)], p.firstSeen[control(a)]),
			)
		})
		next, p.queued = &best, followUps(best)
		p.spent[best.novelty]++
	}
	p.steps++
	p.tried[attempt(*next)], p.operated[control(*next)] = true, true
	p.shapes[next.On.Shape+next.Do]++
	return next, declined
}

// Controls counts the controls that were seen, and those of them that were chosen for a step.
func (p *Interaction) Controls() (seen, operated int) { return len(p.firstSeen), len(p.operated) }

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// dismisses guesses at a control that hides others, which should have their turn first.
func dismisses(s Step) bool {
	name := words(s.On.Name)
	return s.On.IsPage && s.Do != Key || strings.ContainsAny(s.On.Name, "×✕✖") ||
		slices.ContainsFunc([]string{" close ", " cancel ", " dismiss ", " hide "}, func(word string) bool { return strings.Contains(name, word) })
}

func pageOf(candidates []Candidate, frame string) Candidate {
	for _, c := range candidates {
		if c.IsPage && c.Frame == frame {
			return c
		}
	}
	return Candidate{}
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

var typedText = map[string]string{
	"text": "test", "textarea": "test", "search": "test", "password": "test", "email": "a@example.com", "url": "http://a.test", "tel": "123", "number": "3",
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
	switch text, typable := typedText[c.Input]; {
	case typable:
		offer(Type, text, true, fieldEvents...)
		steps[0].novelty = max(steps[0].novelty, NewHandler)
		offer(Click, "", false, "click", "mousedown")
	case c.Input == "select" || c.Input == "range":
		offer(Key, map[string]string{"select": "ArrowDown", "range": "ArrowRight"}[c.Input], true, fieldEvents...)
	case c.Input == "color" || strings.Contains("date datetime-local month week time", c.Input) && c.Input != "":
		offer(Focus, "", true, Triggers[Focus]...)
	case c.IsPage:
		offer(Click, "", false, "click", "mousedown", "mouseup", "pointerdown", "pointerup")
		offer(Key, Keys[0], false, Triggers[Key]...)
	default:
		pressed := Triggers[Click]
		if c.Input == "" {
			pressed = pressed[:len(pressed)-2]
		}
		offer(Click, "", c.Clickable || c.Delegate, pressed...)
		if c.Focusable {
			offer(Focus, "", false, Triggers[Focus]...)
			offer(Key, Keys[0], false, Triggers[Key]...)
		}
	}
	// A click hovers first, so a hover of its own is only for what listens or changes.
	offer(Hover, "", c.HoverStyled && !c.Clickable || c.HoverStyled && Refuse(Click, "", c.Facts) != nil, Triggers[Hover]...)
	offer(DoubleClick, "", false, Triggers[DoubleClick]...)
	offer(RightClick, "", false, Triggers[RightClick]...)
	offer(Wheel, "", false, Triggers[Wheel]...)
	if novelty, grabs := c.listens("mousedown", "pointerdown", "dragstart"); grabs || c.Draggable {
		own, _ := c.listens("mousemove", "pointermove", "drag", "dragend")
		global, _ := page.listens("mousemove", "pointermove")
		steps = append(steps, Step{On: c, Do: Drag, novelty: max(novelty, own, global, NewHandler)})
	}
	return steps
}

// followUps are the steps that go with one: the other keys after the first, and Enter after typing.
func followUps(s Step) (steps []Step) {
	var keys []string
	switch {
	case s.Do == Type:
		keys = []string{"Enter"}
	case s.Do == Key && s.On.Input == "":
		keys = Keys[1:]
	}
	for _, key := range keys {
		steps = append(steps, Step{On: s.On, Do: Key, Text: key})
	}
	return steps
}
