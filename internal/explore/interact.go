// Package explore decides what the driver does next, and what it must not do. It is pure: it sees
// only what the driver tells it, and the same sightings always give the same plan.
package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// MaxSteps bounds the ordinary steps of the first journey, and MaxFlagged those that come after them.
// Each further journey has moreSteps of each.
const (
	MaxSteps   = 96
	MaxFlagged = 32
	moreSteps  = 12
)

// allowance bounds the steps of each novelty, so that repeats cannot crowd out the rest.
var allowance = map[Novelty]int{again: 16, newLook: 6, Repeat: 10, NewHandler: 12, NewCode: MaxSteps}

const (
	// maxFleeting bounds the steps beyond their allowance on what has just appeared, and maxReopenings those that bring it back.
	maxFleeting   = 6
	maxReopenings = 8
	// maxFleetingAlike is how many controls of one shape go first because they have just appeared.
	maxFleetingAlike = 2
)

// control is what is remembered of a candidate, even when the page hides it or draws it afresh.
type control struct {
	key string
	// now is the candidate at lastSeen. Times count steps.
	now                           Candidate
	firstSeen, appeared, lastSeen int
	tried                         map[[3]string]bool
	declined                      map[[3]string]string
	operable, operated            bool
	// used is its first click or entry, and usedAt when that was. asks is set if it raised a dialog that can be accepted.
	used   *Step
	usedAt int
	asks   bool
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

// share is the kind of step that has an allowance.
type share struct {
	novelty Novelty
	flagged bool
}

// choice is a step and the control that it is for.
type choice struct {
	Step
	control *control
}

// Interaction remembers what has been tried.
type Interaction struct {
	steps, fleeting, reopenings int
	// left counts the steps that may still be taken, by whether they are flagged.
	left map[bool]int
	// since is when the oldest control that may be operated was first seen.
	since     int
	spent     map[share]int
	looks     map[string]bool
	shapes    map[string]int
	byElement map[element]*control
	controls  []*control
	last      choice
	// queued are the steps that belong with the last one, such as Enter after typing.
	queued []Step
}

// NewInteraction starts a plan.
func NewInteraction() *Interaction {
	return &Interaction{left: map[bool]int{false: MaxSteps, true: MaxFlagged}, spent: map[share]int{}, looks: map[string]bool{}, shapes: map[string]int{}, byElement: map[element]*control{}}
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
			known.key, known.used, known.tried = key, nil, map[[3]string]bool{}
		}
		known.now, known.lastSeen, known.left = c, p.steps, nil
		found[i], taken[known], p.byElement[element{c.Frame, c.ID}] = known, true, known
	}
	return found
}

func (p *Interaction) newControl() *control {
	made := &control{declined: map[[3]string]string{}, firstSeen: p.steps, appeared: p.steps}
	if slices.Contains([]string{Click, Hover, Focus, RightClick, DoubleClick}, p.last.Do) && p.last.control != nil && !p.last.On.IsPage {
		made.opener, made.openedWith = p.last.control, p.last.Do
	}
	return made
}

// Next chooses among what can be reached now. It returns nil when nothing is left to do there.
func (p *Interaction) Next(candidates []Candidate) *Step {
	open := p.survey(candidates)
	if p.last.reopens && !slices.ContainsFunc(p.controls, func(c *control) bool { return c.appeared == p.steps && c.firstSeen < p.steps }) {
		p.last.control.spent = true
	}
	if !p.takeQueued() {
		open = slices.DeleteFunc(append(open, p.reopeners()...), func(c choice) bool { return p.left[c.isFlagged()] <= 0 })
		if len(open) == 0 {
			return nil
		}
		p.take(slices.MinFunc(open, p.rank))
	}
	p.steps++
	chosen, known := p.last.Step, p.last.control
	p.left[chosen.isFlagged()]--
	known.tried[chosen.attempt()], known.operated = true, true
	known.left = slices.DeleteFunc(known.left, func(s Step) bool { return s.attempt() == chosen.attempt() })
	if known.used == nil && (chosen.Do == Click || chosen.Do == Fill && chosen.Text != "") {
		known.used, known.usedAt = &chosen, p.steps
	}
	if chosen.Do == Focus || chosen.Do == Press {
		p.looks[chosen.look()] = true
	}
	p.shapes[chosen.On.Shape+chosen.Do]++
	return &chosen
}

// attempt leaves out what is entered, since a field's first value depends on the one that it has.
func (s Step) attempt() [3]string {
	if s.Do == Fill || s.Do == Select {
		return [3]string{s.Do, "", s.round}
	}
	return [3]string{s.Do, s.Text, s.round}
}

// takeQueued takes the next step that belongs with the last one, and whose control is there.
func (p *Interaction) takeQueued() bool {
	for len(p.queued) > 0 {
		step := p.queued[0]
		p.queued = p.queued[1:]
		if known := p.byElement[element{step.On.Frame, step.On.ID}]; known != nil && known.lastSeen == p.steps {
			step.On, p.last = known.now, choice{control: known}
			p.last.Step = step
			return true
		}
	}
	return false
}

func (p *Interaction) take(chosen choice) {
	// A key that needs a seal does not follow an ordinary step.
	p.last, p.queued = chosen, slices.DeleteFunc(slices.Clone(followUps(chosen.Step)), func(s Step) bool { return s.isFlagged() && !chosen.isFlagged() })
	switch {
	case chosen.reopens:
		p.reopenings++
	case p.allows(chosen.Step):
		p.spent[share{chosen.novelty, chosen.isFlagged()}]++
	default:
		p.fleeting++
	}
}

// Decline says that the driver found the last step flagged after all. It is taken again under the seal.
func (p *Interaction) Decline(rule string) {
	p.last.control.declined[p.last.attempt()], p.queued = rule, nil
	delete(p.last.control.tried, p.last.attempt())
}

// Steps counts the steps so far.
func (p *Interaction) Steps() int { return p.steps }

// Asked says that the last step raised a dialog that can be accepted.
func (p *Interaction) Asked() { p.last.control.asks = true }

// Unfinished is true if a control was hidden, or its page was left, before a step on it that would run a new handler.
func (p *Interaction) Unfinished() bool {
	return slices.ContainsFunc(p.controls, func(c *control) bool {
		return slices.ContainsFunc(c.left, func(s Step) bool { return s.novelty >= NewHandler && p.allows(s) && p.left[s.isFlagged()] > 0 })
	})
}

// Restart goes on in a fresh context. With onlyNew it leaves alone the controls that have been seen before.
func (p *Interaction) Restart(onlyNew bool) {
	p.steps++
	p.byElement, p.last, p.queued, p.reopenings, p.since = map[element]*control{}, choice{}, nil, 0, 0
	p.left = map[bool]int{false: moreSteps, true: moreSteps}
	if onlyNew {
		p.since, p.spent = p.steps, map[share]int{}
	}
	for _, known := range p.controls {
		known.spent, known.used = false, nil
	}
}

// survey lists the steps that have not been tried.
func (p *Interaction) survey(candidates []Candidate) (open []choice) {
	pages := map[string]Candidate{}
	for _, c := range candidates {
		if c.IsPage {
			pages[c.Frame] = c
		}
	}
	for _, known := range p.recognise(candidates) {
		c := known.now
		for _, step := range slices.Concat(withForms(StepsFor(c, pages[c.Frame]), c, candidates), known.laterSteps()) {
			step.declined = known.declined[step.attempt()]
			known.operable = known.operable || step.novelty != newLook
			if known.tried[step.attempt()] || step.novelty == newLook && p.looks[step.look()] || known.firstSeen < p.since {
				continue
			}
			// One handler further out may do something else for each kind of control.
			promising := step
			promising.novelty = max(step.novelty, NewHandler)
			if step.Do == Click && step.round == "" && c.delegates("click") && p.shapes[c.Shape+Click] == 0 && p.allows(promising) {
				step = promising
			}
			option := choice{step, known}
			if !p.allows(step) && (!p.isFleeting(option) || p.fleeting >= maxFleeting) {
				continue
			}
			open, known.left = append(open, option), append(known.left, step)
		}
	}
	return open
}

// laterSteps use a control a second time, once more after it has been hidden, and with its dialog accepted.
func (c *control) laterSteps() (steps []Step) {
	if c.used == nil {
		return nil
	}
	step := Step{On: c.now, Do: c.used.Do, novelty: again, round: "again"}
	// A plain link does nothing new the second time.
	if _, listens := c.now.listens(pressEvents...); listens || c.now.Facts.Href == "" {
		steps = append(steps, step)
	}
	if step.Do == Click && c.appeared > c.usedAt && c.tried[step.attempt()] {
		step.round = "shown again"
		steps = append(steps, step)
	}
	if c.asks {
		steps = append(steps, Step{On: c.now, Do: Click, Dialog: Accept, novelty: NewCode, round: Accept})
	}
	return steps
}

// withForms has a form sent empty and filled, as steps of its first field, and takes the plain click from its button.
func withForms(steps []Step, c Candidate, all []Candidate) []Step {
	if c.Facts.InForm && len(FormOf(c.Frame, c.ID, all)) > 0 {
		return slices.DeleteFunc(steps, func(s Step) bool { return s.Do == Click })
	}
	form, send := FormOf(c.Frame, c.Field.Submitter, all), Step{On: Candidate{Frame: c.Frame, ID: c.Field.Submitter, Facts: c.Facts}, Do: Click}
	if at := slices.IndexFunc(all, func(other Candidate) bool { return other.Frame == c.Frame && other.ID == c.Field.Submitter }); at >= 0 {
		send.On = all[at]
	}
	if len(form) == 0 && c.TakesText() && Refuse(Key, "Enter", c.Facts) != nil {
		form, send = []Candidate{c}, Step{On: c, Do: Key, Text: "Enter"}
	}
	if len(form) == 0 || form[0].ID != c.ID {
		return steps
	}
	for _, round := range []string{"empty", "filled"} {
		// Focus stands first, so that the attempt is the same however much is filled in already.
		steps = append(steps, Step{On: c, Do: Focus, novelty: NewCode, round: round, then: append(FillIn(form, round == "empty"), send)})
	}
	return steps
}

func (p *Interaction) allows(s Step) bool {
	return p.spent[share{s.novelty, s.isFlagged()}] < allowance[s.novelty]
}

// isFleeting is true for what has just appeared, such as a menu's items, which may not stay.
func (p *Interaction) isFleeting(c choice) bool {
	if p.steps == 0 || c.control.appeared != p.steps || dismisses(c) || c.novelty < Repeat {
		return false
	}
	return p.last.reopens || c.control.firstSeen == p.steps && p.shapes[c.On.Shape+c.Do] < maxFleetingAlike
}

// reopeners offers the steps that would bring back controls which were hidden before their turn, as when a menu closes.
func (p *Interaction) reopeners() (open []choice) {
	for _, hidden := range p.controls {
		wanted := slices.IndexFunc(hidden.left, func(s Step) bool { return s.novelty >= Repeat && p.allows(s) })
		if wanted < 0 || hidden.lastSeen == p.steps || p.reopenings >= maxReopenings {
			continue
		}
		// A submenu's opener may be hidden too.
		shown := hidden
		for shown.opener != nil && !shown.opener.spent && shown.opener.lastSeen != p.steps {
			shown = shown.opener
		}
		if opener := shown.opener; opener != nil && !opener.spent && opener.lastSeen == p.steps {
			open = append(open, choice{Step{On: opener.now, Do: shown.openedWith, novelty: hidden.left[wanted].novelty, round: "reopen", reopens: true}, opener})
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
		-first(choice.isFlagged), -first(choice.IsRepeat), -first(choice.Resets), first(p.isFleeting), cmp.Compare(b.novelty, a.novelty), -first(func(c choice) bool { return c.reopens }),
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
