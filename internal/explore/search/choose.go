package search

import (
	"math"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

const (
	// alikeTried is how many controls of one group are tried, unless each has had an effect.
	alikeTried = 3
	// maxAlike bounds those, and maxRepeated the controls that are operated many times in a row.
	maxAlike, maxRepeated = 30, 16
)

// history is what has been tried in all journeys so far.
type history struct {
	tried map[string]int
	// after counts how often one group's step has followed another's.
	after  map[[2]string]int
	groups map[string]*tally
	// members lists the controls of each group in the order in which they first had a step.
	members map[string][]string
	// effective holds the controls that a click has had an effect on.
	effective map[string]bool
	// frontier has the shortest way to each offer that has not been tried.
	frontier []sighting
	sighted  map[string]int
	repeated int
	tours    int
	lists    int
	branches int
	// arrows counts the arrow keys that have changed a page.
	arrows int
}

// tally counts a group's steps, and those of them that had an effect.
type tally struct{ steps, effects int }

type sighting struct {
	offer offer
	position
	taken bool
}

func newHistory() history {
	return history{
		tried: map[string]int{}, after: map[[2]string]int{}, groups: map[string]*tally{}, members: map[string][]string{},
		effective: map[string]bool{}, sighted: map[string]int{},
	}
}

func (h *history) tallyOf(group string) *tally {
	if h.groups[group] == nil {
		h.groups[group] = &tally{}
	}
	return h.groups[group]
}

func (h *history) try(o offer, last string) {
	if o.repeats && h.tried[o.name] == 0 {
		h.repeated++
	}
	h.tried[o.name]++
	h.after[[2]string{last, o.group}]++
}

func (h *history) record(on subject, step archive.Action, effective bool, now Sight) {
	if on.key == "" {
		return
	}
	t := h.tallyOf(on.group + " " + step.Do)
	t.steps++
	// A link's page is opened by itself anyway.
	if effective && !slices.Contains(now.Links, now.Address) {
		t.effects++
		h.effective[on.key] = h.effective[on.key] || step.Do == explore.Click
	}
	if !slices.Contains(h.members[on.group], on.key) {
		h.members[on.group] = append(h.members[on.group], on.key)
	}
}

func (h *history) isAmongFirst(on subject) bool {
	return len(h.members[on.group]) < maxAlike || slices.Contains(h.members[on.group][:maxAlike], on.key)
}

func (h *history) mayRepeat(on subject) bool {
	members := h.members[on.group]
	return h.effective[on.key] && h.repeated < maxRepeated && slices.Contains(members[:min(alikeTried, len(members))], on.key)
}

// isUntried is false for one more of many controls that look alike, unless those before it each did something.
func (h *history) isUntried(o offer) bool {
	members, t := h.members[o.on.group], h.groups[o.group]
	if h.tried[o.name] > 0 {
		return false
	}
	if t == nil || len(members) < alikeTried || slices.Contains(members[:alikeTried], o.on.key) {
		return true
	}
	return h.isAmongFirst(o.on) && t.effects*2 > t.steps && o.steps[0].On.Facts.Href == "" && o.steps[len(o.steps)-1].Do == explore.Click
}

// see notes where an offer can be found.
func (h *history) see(o offer, at position) {
	i, known := h.sighted[o.name]
	switch {
	case !known && h.isUntried(o):
		h.sighted[o.name] = len(h.frontier)
		h.frontier = append(h.frontier, sighting{offer: o, position: at})
	case known && at.steps < h.frontier[i].steps:
		h.frontier[i].position = at
	}
}

// isFirstClick is true of a click on a kind of button or link that has never had one.
func (h *history) isFirstClick(o offer) bool {
	step := o.steps[0]
	return len(o.steps) == 1 && step.Do == explore.Click && step.Text == "" && step.On.Clickable && !step.On.TakesValue() && h.groups[o.group] == nil
}

// takeFrontier returns the nearest offer that has not been tried, a first click before any other. Each offer is gone to once.
func (h *history) takeFrontier() (errand, bool) {
	distance := func(s *sighting) int {
		if h.isFirstClick(s.offer) {
			return s.steps - maxLength
		}
		return s.steps
	}
	var nearest *sighting
	for i := range h.frontier {
		if s := &h.frontier[i]; !s.taken && h.isUntried(s.offer) && (nearest == nil || distance(s) < distance(nearest)) {
			nearest = s
		}
	}
	if nearest == nil {
		return errand{}, false
	}
	nearest.taken = true
	from := nearest.position
	// What showed during the load shows at its end too.
	if !slices.ContainsFunc(nearest.trail.Steps[:nearest.steps], func(step archive.Action) bool { return step.On != nil || step.Do == explore.Resize }) {
		from.steps = 0
	}
	e := errand{Journey: from.journey(), wanders: true}
	// What seals would end the use of the rest of the journey, so it is taken at once only if nothing else would get to it.
	if !nearest.offer.late || h.isFirstClick(nearest.offer) && from.steps > 0 {
		e.offer = nearest.offer.name
	}
	return e, true
}

// choose mostly takes what has not been tried. Otherwise it favours what has had effects, in an order that is new.
func (w *walk) choose(offers []offer) offer {
	sizes := map[string]float64{}
	for _, o := range offers {
		sizes[o.group]++
	}
	weights, total := make([]float64, len(offers)), 0.0
	for i, o := range offers {
		promise := 0.5
		if t := w.groups[o.group]; t != nil {
			promise = (float64(t.effects) + 0.3) / float64(t.steps+1)
		}
		weight := promise / sizes[o.group] / math.Sqrt(1+float64(w.after[[2]string{w.lastGroup, o.group}]))
		if w.isUntried(o) {
			weight = 4 + 20*weight
			// What has just appeared may not stay.
			if at, known := w.sighted[o.name]; known && w.frontier[at].steps > 1 {
				weight *= 4
			}
		} else if o.repeats || o.steps[0].Do == explore.Hover || o.steps[0].Do == explore.Focus || o.steps[0].Do == explore.Press {
			weight /= 10
		}
		weight *= likelihood(o.steps[0])
		if o.late {
			weight /= 5
		}
		weights[i], total = weight, total+weight
	}
	drawn := w.random.Float64() * total
	for i, weight := range weights {
		if drawn -= weight; drawn < 0 {
			return offers[i]
		}
	}
	return offers[len(offers)-1]
}

// likelihood favours the field that the page has given the focus, and what a control is made for over what it may merely pass on.
func likelihood(step explore.Step) float64 {
	c := step.On
	_, hearsDoubleClicks := c.Handlers["dblclick"]
	switch {
	case c.Focused && c.TakesText() && step.Do == explore.Fill:
		return 3
	case c.HoldsControls && step.Do != explore.Hover && step.Do != explore.Drag:
		return 0.1
	case step.Do == explore.DoubleClick && !hearsDoubleClicks && (c.Input != "" || c.Facts.Tag == "button" || c.Facts.Href != ""):
		return 0.1
	}
	return 1
}
