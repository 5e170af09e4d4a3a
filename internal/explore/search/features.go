package search

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// feature is a thing that a journey can be seen to do. A step is worth keeping if it gives a new one.
type feature uint64

func featureOf(words ...string) feature {
	return feature(xxhash.Sum64String(strings.Join(words, "\x00")))
}

// movedOn marks a step that changed the address.
var movedOn = featureOf("moved on")

// subject is the control of a step. key tells it from others, and group is shared by those that look alike.
type subject struct {
	key, group string
	// isContainer marks one whose steps are really those of a control inside it.
	isContainer bool
}

var (
	stateClass = regexp.MustCompile(`^([^.]*(\.[^.]*)?).*`)
	// madeUpID is a word, which may be missing, and then a long number or a long run with many capitals and digits.
	madeUpID = regexp.MustCompile(`^#([A-Za-z]{1,12}[-_:]|[a-z]*)(?:\d{6,}|(?:[a-z_-]*[A-Z\d]){6}[\w-]*)$`)
)

// groupOf keeps an id, or a tag with its first class. Ids that are made up for each item are one group, or each item would be news.
func groupOf(label string) string {
	element, _, _ := strings.Cut(label, ` "`)
	if id := madeUpID.FindStringSubmatch(element); id != nil && strings.Trim(element, "#_-ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return "#" + id[1] + "*"
	}
	return stateClass.ReplaceAllString(element, "$1")
}

func groupFor(c explore.Candidate) string { return c.Frame + groupOf(c.Label) + " " + c.Input }

func (w *walk) subjectFor(c explore.Candidate) subject {
	group := groupFor(c)
	// What has no name is told apart by its classes, as a free seat is from a taken one.
	name := func(c explore.Candidate) string {
		if c.Name == "" && !strings.HasPrefix(c.Label, "#") {
			element, _, _ := strings.Cut(c.Label, ` "`)
			return element
		}
		return c.Name
	}
	nth, twins := 0, 0
	for _, other := range w.sight.Controls {
		if other.Frame == c.Frame && other.ID == c.ID {
			nth = twins
		}
		if name(other) == name(c) && other.Input == c.Input && groupOf(other.Label) == groupOf(c.Label) {
			twins++
		}
	}
	place := "first"
	if nth > 0 && nth == twins-1 {
		place = "last"
	} else if nth > 0 {
		place = "middle"
	}
	// An id names one control, whatever it says now.
	if strings.HasPrefix(c.Label, "#") && !strings.Contains(group, "*") {
		return subject{group, group, c.HoldsControls}
	}
	return subject{group + " " + name(c) + " " + place, group, c.HoldsControls}
}

// subjectOf finds the control of a step that was described earlier.
func (w *walk) subjectOf(step archive.Action) subject {
	if step.On == nil {
		return subject{}
	}
	twins := slices.DeleteFunc(slices.Clone(w.sight.Controls), func(c explore.Candidate) bool {
		return c.Frame != step.On.Frame || c.Name != step.On.Name || !strings.HasPrefix(step.On.Label, c.Label)
	})
	if len(twins) == 0 {
		return subject{key: step.On.Label, group: groupOf(step.On.Label)}
	}
	return w.subjectFor(twins[min(step.On.Nth, len(twins)-1)])
}

// valuePart begins the name of a part that is a field's value, which typing changes by itself.
const valuePart = "="

// changedParts names what a step has had an effect on.
func (w *walk) changedParts(step archive.Action, before, now Sight) (changed []string) {
	all := maps.Clone(before.Parts)
	if all == nil {
		all = map[string]string{}
	}
	maps.Copy(all, now.Parts)
	for _, part := range slices.Sorted(maps.Keys(all)) {
		if before.Parts[part] != now.Parts[part] && !w.restless[part] && (!entersValue(step) || !strings.HasPrefix(part, valuePart)) {
			changed = append(changed, part)
		}
	}
	for name, differs := range map[string]bool{
		"(address)": before.Address != now.Address, "(storage)": before.Stored != now.Stored, "(looks)": !slices.Equal(before.Looks, now.Looks),
		"(requests)": len(now.Requests)+len(now.Sent) > 0, "(dialog)": now.Asked,
	} {
		if differs {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}

// memory is what the features of a step take from the steps before it.
type memory struct {
	lastGroup   string
	lastChanged []string
	// entered are the values that fields have been given since a step last had an effect.
	entered []string
	// network is the slow or failing answer that is in force.
	network string
	// round is set while all controls are clicked in turn.
	round string
	// subjects has each step's, and firstShown the step that first showed each group, or -1 for the load.
	subjects   []subject
	firstShown map[string]int
	// named holds the controls that have been seen, and added is true if the last step stored something or brought more.
	named map[string]bool
	added bool
}

func (w *walk) featuresOfPage(now Sight) (features []feature) {
	for _, block := range now.Blocks {
		features = append(features, feature(block))
	}
	for _, look := range now.Looks {
		features = append(features, featureOf("look", look))
	}
	for _, request := range slices.Concat(now.Requests, now.Sent) {
		features = append(features, featureOf("request", explore.Template(request), w.network))
	}
	address := now.Address
	if now.Wrote {
		address = explore.Template(address)
	}
	features = append(features, featureOf("address", address))
	// The load of each address is watched, under each condition that it is opened with.
	if isLoading := !slices.ContainsFunc(w.trail.Steps, func(s archive.Action) bool { return s.Do != explore.Wait }); isLoading {
		features = append(features, featureOf("load", w.trail.Start, strconv.Itoa(min(len(w.trail.Steps), len(explore.LoadMoments))), w.conditions()))
	}
	return features
}

func (w *walk) conditions() (all string) {
	for _, condition := range w.trail.Conditions {
		all += explore.Describe(condition)
	}
	return all
}

// lacks is true if one of the page's looks has not been seen after such a step.
func (w *walk) lacks(step string) bool {
	return slices.ContainsFunc(w.sight.Looks, func(look string) bool { return !w.seen[featureOf(step, look)] })
}

// featuresOfStep covers what code coverage cannot, since tables and formulas have no branches.
func (w *walk) featuresOfStep(step archive.Action, on subject, changed []string) (features []feature) {
	add := func(words ...string) { features = append(features, featureOf(words...)) }
	switch step.Do {
	case explore.Reload, explore.Resize, explore.Emulate, explore.Back:
		for _, look := range w.sight.Looks {
			add(explore.Describe(step), look)
		}
	case explore.Scroll:
		add("scroll", on.group, w.trail.Start, w.conditions(), strconv.Itoa(step.X), strconv.Itoa(step.Y))
	case explore.Hover, explore.Focus, explore.Press, explore.Play:
		add("look of", step.Do, on.group)
	case explore.Slow, explore.Failing, explore.Succeeding:
		w.network = explore.Describe(step)
	case explore.Wait:
		add("answered", w.network)
	case explore.Fill, explore.Select:
		w.entered = append(w.entered, on.group+"="+step.Text)
		add("filled", on.group)
	}
	// That a control does nothing is behaviour too.
	add("operated", on.group, w.conditions())
	if explore.IsRare(step) {
		add("rare", step.Do, step.Text, on.group)
	}
	if len(changed) == 0 {
		return features
	}
	if step.On != nil && slices.Contains(changed, "(address)") {
		features = append(features, movedOn)
	}
	result := on.group + " " + step.Do
	if w.round != "" {
		add("round", w.round, on.key)
	}
	// What a form does with a value shows at a later step.
	for _, entry := range w.entered {
		add("entered", entry, result, step.Text)
	}
	if on.key != "" && !on.isContainer && w.isAmongFirst(on) {
		add("result", on.key, step.Do, step.Text, step.Dialog)
	}
	for _, part := range changed {
		add("effect", result, step.Dialog, part)
	}
	sharesPart := slices.ContainsFunc(changed, func(part string) bool { return part[0] != '(' && slices.Contains(w.lastChanged, part) })
	if sharesPart && step.Do != explore.Wait && step.Do != explore.Hover && !on.isContainer {
		add("after", w.lastGroup, result)
	}
	if !entersValue(step) {
		w.entered = nil
	}
	if step.Do != explore.Hover {
		w.lastGroup, w.lastChanged = result, changed
	}
	return features
}
