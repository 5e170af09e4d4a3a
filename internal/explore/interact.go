// Package explore decides what the driver does next, and what it must not do. It is pure: it sees
// only what the driver tells it, and the same sightings always give the same plan.
package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// MaxSteps bounds the ordinary steps, and maxSealedSteps those that come after them.
const (
	MaxSteps       = 80
	maxSealedSteps = 40
)

// allowance bounds the steps of each novelty, so that repeats cannot crowd out the rest.
var allowance = map[Novelty]int{newLook: 4, Repeat: 10, NewHandler: 12, NewCode: MaxSteps}

const (
	// maxFleeting bounds the steps beyond their allowance on what has just appeared, and maxReopenings those that bring it back.
	maxFleeting   = 6
	maxReopenings = 8
	// maxFleetingAlike is how many controls of one shape go first because they have just appeared.
	maxFleetingAlike = 2
)

// Declined is a step that a rule keeps for the sealed part of the journey.
type Declined struct {
	Step
	Objection
}

// control is what is remembered of a candidate, even when the page hides it or draws it afresh.
type control struct {
	key string
	// now is the candidate at lastSeen. Times count steps.
	now                           Candidate
	firstSeen, appeared, lastSeen int
	tried                         map[[2]string]bool
	// flagged has the rule of each step that waits for the seal.
	flagged            map[[2]string]string
	operable, operated bool
	// left are the steps that were still open when it was last seen.
	left []Step
	// opener and openedWith are the control and the action that first showed it.
	opener     *control
	openedWith string
	// spent marks an opener that was tried again and brought nothing back.
	spent bool
}

type element struct {
	frame string
	id    int
}

// choice is a step and the control that it is for.
type choice struct {
	Step
	control *control
}

// Interaction remembers what has been tried.
type Interaction struct {
	steps, fleeting, reopenings int
	spent                       map[Novelty]int
	looks                       map[string]bool
	shapes                      map[string]int
	byElement                   map[element]*control
	controls                    []*control
	last                        choice
	// queued are the steps that belong with the last one, such as Enter after typing.
	queued []Step
	// sealedFrom is the number of steps before the sealed part, once that has begun.
	sealedFrom *int
}

// NewInteraction starts a plan.
func NewInteraction() *Interaction {
	return &Interaction{spent: map[Novelty]int{}, looks: map[string]bool{}, shapes: map[string]int{}, byElement: map[element]*control{}}
}

// keyOf gives what a control keeps when a page draws it afresh.
func keyOf(c Candidate) string {
	tag, rest, _ := strings.Cut(c.Shape, " ")
	name := c.Name
	if strings.HasPrefix(c.Label, "#") {
		name = c.Label
	} else if name == "" || len(name) > 60 {
		name, _, _ = strings.Cut(rest, " ")
	}
	return c.Frame + " " + tag + " " + name
}

// recognise returns the control that each candidate is: the same element, or else one like it that has gone.
func (p *Interaction) recognise(candidates []Candidate) []*control {
	found, taken := make([]*control, len(candidates)), map[*control]bool{}
	for i, c := range candidates {
		if known := p.byElement[element{c.Frame, c.ID}]; known != nil && known.now.ID == c.ID && !taken[known] {
			found[i], taken[known] = known, true
		}
	}
	for i, c := range candidates {
		key, known := keyOf(c), found[i]
		if known == nil {
			at := slices.IndexFunc(p.controls, func(other *control) bool { return !taken[other] && other.key == key })
			if at < 0 {
				at, p.controls = len(p.controls), append(p.controls, p.newControl())
			}
			known = p.controls[at]
		}
		if known.lastSeen < p.steps-1 {
			known.appeared = p.steps
		}
		// Under another name, as when Next becomes Finish, it may do something else.
		if known.key != key {
			known.key, known.tried = key, map[[2]string]bool{}
		}
		known.now, known.lastSeen, known.left = c, p.steps, nil
		found[i], taken[known], p.byElement[element{c.Frame, c.ID}] = known, true, known
	}
	return found
}

func (p *Interaction) newControl() *control {
	made := &control{flagged: map[[2]string]string{}, firstSeen: p.steps, appeared: p.steps}
	if slices.Contains([]string{Click, Hover, Focus, RightClick, DoubleClick}, p.last.Do) && !p.last.On.IsPage {
		made.opener, made.openedWith = p.last.control, p.last.Do
	}
	return made
}

// Decline says that the driver found the last step flagged after all. It is taken again under the seal.
func (p *Interaction) Decline(rule string) {
	attempt := [2]string{p.last.Do, p.last.Text}
	p.last.control.flagged[attempt] = rule
	delete(p.last.control.tried, attempt)
}

// BeginSealed goes on from the ordinary steps to the flagged ones. It is false if there are none, or if they are over too.
func (p *Interaction) BeginSealed() bool {
	if p.sealedFrom != nil || !slices.ContainsFunc(p.controls, func(c *control) bool { return len(c.flagged) > 0 }) {
		return false
	}
	p.sealedFrom, p.spent, p.fleeting, p.reopenings, p.queued = new(p.steps), map[Novelty]int{}, 0, 0, nil
	for _, c := range p.controls {
		c.left, c.spent = nil, false
		for attempt := range c.flagged {
			c.left = append(c.left, Step{Do: attempt[0], novelty: NewHandler})
		}
	}
	return true
}

func (p *Interaction) isOver() bool {
	if p.sealedFrom != nil {
		return p.steps >= *p.sealedFrom+maxSealedSteps
	}
	return p.steps >= MaxSteps
}

// ruleFor returns the rule that flags a step, or "". It adds to declined a step that is flagged for the first time.
func (p *Interaction) ruleFor(known *control, step Step, declined *[]Declined) string {
	attempt := [2]string{step.Do, step.Text}
	objection := Refuse(step.Do, step.Text, step.On.Facts)
	// The page's facts are those of a spot on it, which a key does not reach.
	if objection != nil && known.flagged[attempt] == "" && (!step.On.IsPage || step.Do != Key) {
		known.flagged[attempt] = objection.Rule
		*declined = append(*declined, Declined{step, *objection})
	}
	return known.flagged[attempt]
}

// Next chooses among what can be reached now. It also returns the steps that it declines for the first time.
func (p *Interaction) Next(candidates []Candidate) (next *Step, declined []Declined) {
	open, declined := p.survey(candidates)
	if p.last.reopens && !slices.ContainsFunc(p.controls, func(c *control) bool { return c.appeared == p.steps && c.firstSeen < p.steps }) {
		p.last.control.spent = true
	}
	if len(p.queued) > 0 && p.last.control.lastSeen != p.steps {
		p.queued = nil
	}
	open = append(open, p.reopeners()...)
	switch {
	// The window always gets its width back.
	case len(p.queued) > 0 && (!p.isOver() || p.queued[0].Do == Resize):
		p.last.Step, p.queued = p.queued[0], p.queued[1:]
		p.last.On = p.last.control.now
	case p.isOver() || len(open) == 0:
		return nil, declined
	default:
		p.last = slices.MinFunc(open, p.rank)
		p.queued = nil
		for _, step := range followUps(p.last.Step) {
			step.Sealed = p.ruleFor(p.last.control, step, &declined)
			if step.Sealed == "" || p.sealedFrom != nil {
				p.queued = append(p.queued, step)
			}
		}
		switch novelty := p.last.novelty; {
		case p.last.reopens:
			p.reopenings++
		case p.spent[novelty] < allowance[novelty]:
			p.spent[novelty]++
		default:
			p.fleeting++
		}
	}
	p.steps++
	chosen := p.last.Step
	p.last.control.tried[[2]string{chosen.Do, chosen.Text}], p.last.control.operated = true, true
	p.last.control.left = slices.DeleteFunc(p.last.control.left, func(s Step) bool { return s.Do == chosen.Do })
	if chosen.Do == Focus {
		p.looks[chosen.On.FocusLook] = true
	}
	p.shapes[chosen.On.Shape+chosen.Do]++
	return &chosen, declined
}

// survey sorts the untried steps into those that are open and those that a rule forbids.
func (p *Interaction) survey(candidates []Candidate) (open []choice, declined []Declined) {
	pages := map[string]Candidate{}
	for _, c := range candidates {
		if c.IsPage {
			pages[c.Frame] = c
		}
	}
	for _, known := range p.recognise(candidates) {
		c := known.now
		steps := stepsFor(c, pages[c.Frame])
		if enter := [2]string{Key, "Enter"}; known.flagged[enter] != "" {
			steps = append(steps, Step{On: c, Do: Key, Text: "Enter", novelty: NewHandler})
		}
		for _, step := range steps {
			known.operable = known.operable || step.novelty != newLook
			attempt := [2]string{step.Do, step.Text}
			if known.tried[attempt] || step.novelty == newLook && p.looks[c.FocusLook] {
				continue
			}
			step.Sealed = p.ruleFor(known, step, &declined)
			// The sealed part is for the flagged steps, and for what they bring up.
			if p.sealedFrom == nil && step.Sealed != "" || p.sealedFrom != nil && step.Sealed == "" && known.firstSeen <= *p.sealedFrom {
				continue
			}
			// One handler further out may do something else for each kind of control.
			if step.Do == Click && c.delegates("click") && p.shapes[c.Shape+Click] == 0 && p.allows(NewHandler) {
				step.novelty = max(step.novelty, NewHandler)
			}
			option := choice{step, known}
			if !p.allows(step.novelty) && (!p.isFleeting(option) || p.fleeting >= maxFleeting) {
				continue
			}
			open, known.left = append(open, option), append(known.left, step)
		}
	}
	return open, declined
}

func (p *Interaction) allows(novelty Novelty) bool { return p.spent[novelty] < allowance[novelty] }

// isFleeting is true for what has just appeared, such as a menu's items, which may not stay.
func (p *Interaction) isFleeting(c choice) bool {
	if p.steps == 0 || c.control.appeared != p.steps || dismisses(c) || c.novelty == newLook {
		return false
	}
	return p.last.reopens || c.control.firstSeen == p.steps && p.shapes[c.On.Shape+c.Do] < maxFleetingAlike
}

// reopeners offers the steps that would bring back controls which were hidden before their turn, as when a menu closes.
func (p *Interaction) reopeners() (open []choice) {
	for _, hidden := range p.controls {
		wanted := slices.IndexFunc(hidden.left, func(s Step) bool { return s.novelty != newLook && p.allows(s.novelty) })
		if wanted < 0 || hidden.lastSeen == p.steps || p.reopenings >= maxReopenings {
			continue
		}
		// A submenu's opener may be hidden too.
		shown := hidden
		for shown.opener != nil && !shown.opener.spent && shown.opener.lastSeen != p.steps {
			shown = shown.opener
		}
		if opener := shown.opener; opener != nil && !opener.spent && Refuse(shown.openedWith, "", opener.now.Facts) == nil {
			open = append(open, choice{Step{On: opener.now, Do: shown.openedWith, novelty: hidden.left[wanted].novelty, reopens: true}, opener})
		}
	}
	return open
}

// rank is negative if a goes before b.
func (p *Interaction) rank(a, b choice) int {
	first := func(holds func(choice) bool) int {
		return cmp.Compare(boolRank(holds(b)), boolRank(holds(a)))
	}
	uses := func(c choice) int { return p.shapes[c.On.Shape+c.Do] }
	return cmp.Or(
		-first(resets), first(p.isFleeting), cmp.Compare(b.novelty, a.novelty), -first(func(c choice) bool { return c.reopens }),
		-first(func(c choice) bool { return uses(c) >= maxFleetingAlike && !closeWord.MatchString(c.On.Name) }),
		// What an action has brought up is finished with, and then closed, before the rest goes on.
		cmp.Compare(b.control.firstSeen, a.control.firstSeen), -first(dismisses), cmp.Compare(uses(a), uses(b)),
	)
}

func boolRank(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// dismisses guesses at a step that hides other controls, which should have their turn first.
func dismisses(c choice) bool {
	return c.On.IsPage && c.Do != Key || closeWord.MatchString(c.On.Name)
}

// resets guesses at a step that undoes what the others have built up.
func resets(c choice) bool { return c.Do == Resize || resetWord.MatchString(c.On.Name) }

var (
	closeWord = regexp.MustCompile(`(?i)\b(close|cancel|dismiss|hide)\b|[×✕✖]|^ปิด|^ยกเลิก`)
	resetWord = regexp.MustCompile(`(?i)^(clear|reset|restart|start over)\b|^ล้าง`)
)

// Controls counts the controls that were seen, and those of them that were chosen for a step.
func (p *Interaction) Controls() (seen, operated int) {
	for _, known := range p.controls {
		seen, operated = seen+boolRank(known.operable || known.operated), operated+boolRank(known.operated)
	}
	return seen, operated
}
