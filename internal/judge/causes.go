package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/internal/evidence/view"
	"github.com/clonegate/clonegate/internal/source"
)

// Cause is one thing to mend or to accept, however many pages, checkpoints and elements it touches.
type Cause struct {
	// ID is the same on every run that finds the same difference.
	ID string `json:"id"`
	// Summary quotes both sides' values.
	Summary string `json:"summary"`
	// Fields names all that differ because of it, and Pages are where they do.
	Fields []string `json:"fields"`
	Pages  []string `json:"pages"`
	// Steps is the shortest way that was found to see it, without the load.
	Steps  []string `json:"steps"`
	Source *Source  `json:"source,omitempty"`
	// Hints gives the box and the main styles of the reference's element, when a rebuild is compared by what is visible.
	Hints string `json:"hints,omitempty"`
	// Lead is the field that shows it best.
	Lead Field `json:"lead"`
	// Film has a checkpoint for the load and for each of Steps, where they were taken by themselves.
	Film []Moment `json:"-"`
	// Differences are its fields, once for each journey.
	Differences []Field `json:"-"`
}

// Source is the line of the copy's code behind a cause.
type Source struct {
	source.Place
	// Proven is true if the difference went away when the line's change was undone. Otherwise the line is only suspected.
	Proven bool `json:"proven"`
	// From and To are the code that changed there.
	From string `json:"from"`
	To   string `json:"to"`
	// Context holds the lines around it, the first of which is FirstLine.
	Context   []string `json:"context,omitempty"`
	FirstLine int      `json:"firstLine,omitempty"`
}

// Group sorts the residual fields of some journeys by what they probably come from, the earliest first. loads gives the number of each journey's steps that only wait.
// What differs as a page loads has a cause for each element. Once a step has made a journey differ, all that follows in it is put down to that.
func Group(fields []Field, loads map[string]int) (groups [][]Field) {
	byName, bySignature, lastInJourney := map[string]int{}, map[string]int{}, map[string]int{}
	for _, f := range fields {
		signature := signatureOf(f)
		afterLoad := f.Step > loads[f.Journey]
		at, known := byName[f.Journey+"\x00"+cmp.Or(f.Follows, f.Field)]
		if !known {
			at, known = bySignature[signature]
		}
		if !known && f.Kind != Pixels && f.Target != "document" {
			at, known = bySignature[f.Field+"\x00"+f.Page]
		}
		if last, differed := lastInJourney[f.Journey]; !known && differed && follows(f, groups[last], afterLoad && groups[last][0].Step > loads[groups[last][0].Journey]) {
			at, known = last, true
		}
		if !known {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], f)
		byName[f.Journey+"\x00"+f.Field], bySignature[signature], bySignature[f.Field+"\x00"+f.Page], lastInJourney[f.Journey] = at, at, at, at
	}
	slices.SortStableFunc(groups, func(a, b []Field) int { return LeadOf(a).Step - LeadOf(b).Step })
	return groups
}

// follows is true if a field can be put down to the group before it. A difference in looks alone leads to nothing at a later step.
func follows(f Field, group []Field, afterSteps bool) bool {
	isLook := func(f Field) bool { return f.Kind == Pixels || f.Kind == Style }
	if f.Step > group[len(group)-1].Step && !isLook(f) && !slices.ContainsFunc(group, func(f Field) bool { return !isLook(f) }) {
		return false
	}
	return f.Kind == Pixels || f.Kind == Layout || afterSteps
}

// signatureOf is the same for fields that differ in the same way, such as rows in which one word has become another.
func signatureOf(f Field) string {
	live, replay := strings.Fields(f.Live), strings.Fields(f.Replay)
	for f.Kind == Text && min(len(live), len(replay)) > 0 && live[0] == replay[0] {
		live, replay = live[1:], replay[1:]
	}
	for f.Kind == Text && min(len(live), len(replay)) > 0 && live[len(live)-1] == replay[len(replay)-1] {
		live, replay = live[:len(live)-1], replay[:len(replay)-1]
	}
	return fmt.Sprintf("%s %q %q %q", f.Kind, f.Property, live, replay)
}

// Hint describes the reference's element, if it has one.
func (f Field) Hint() string {
	if f.element == nil {
		return ""
	}
	return view.Hint(f.element)
}

// leadingKinds say most plainly what a visitor meets.
var leadingKinds = []Kind{Console, Text, Style, Network, Motion, DOM}

// LeadOf returns the field that shows a group best: the earliest, and there the plainest.
func LeadOf(fields []Field) Field {
	rank := func(f Field) int {
		at := slices.Index(leadingKinds, f.Kind)
		if at < 0 || strings.HasPrefix(f.Live+f.Replay, "<generated content") {
			return 2*len(leadingKinds) + slices.Index(Kinds(), f.Kind)
		}
		// A request that is held back fails in the page, and says more than the error that follows.
		if f.Follows != "" || f.Kind == Console && strings.Contains(f.Target, "Failed to fetch") {
			return len(leadingKinds) + at
		}
		return at
	}
	return slices.MinFunc(fields, func(a, b Field) int { return cmp.Or(a.Step-b.Step, rank(a)-rank(b)) })
}

// NewCause sums up fields that have one cause, which lead shows best.
func NewCause(lead Field, fields []Field) Cause {
	c := Cause{Lead: lead, Summary: lead.Summary(), Fields: []string{}, Pages: []string{}, Steps: []string{}}
	c.ID = fmt.Sprintf("%08x", uint32(xxhash.Sum64String(lead.Field+"\x00"+lead.Live+"\x00"+lead.Replay)))
	c.Add(fields)
	return c
}

// Add puts more fields down to the cause.
func (c *Cause) Add(fields []Field) {
	c.Differences = append(c.Differences, fields...)
	for _, f := range fields {
		c.Fields, c.Pages = union(c.Fields, []string{f.Field}, identical), union(c.Pages, []string{f.Page}, identical)
	}
}
