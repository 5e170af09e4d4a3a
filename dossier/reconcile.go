package dossier

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reconcile derives the cases from the evidence and from what people said.
func (s *State) reconcile() {
	cases := slices.Concat(casesOfSignals(s.Evidence.Signals), casesOfSite(&s.Evidence), casesOfObservations(s.Evidence.Observations))
	for _, bug := range s.Bugs {
		item := Item{Source: SourceKnownBug, Text: bug.Description, Says: Bug, ByPerson: true}
		matched := false
		for i := range cases {
			if slices.Contains(bug.Cases, cases[i].ID) {
				cases[i].Evidence, matched = append(cases[i].Evidence, item), true
			}
		}
		if !matched {
			cases = append(cases, Case{ID: bug.ID, Title: "Flagged: " + clip(bug.Description, 80), Routes: bug.Routes, Evidence: []Item{item}})
		}
	}
	for i := range cases {
		cases[i].judge()
	}
	for _, given := range s.answers {
		i := slices.IndexFunc(cases, func(c Case) bool { return c.ID == given.Saw.ID })
		if i < 0 {
			gone := given.Saw
			gone.Evidence, gone.NearDuplicates = []Item{}, nil
			cases, i = append(cases, gone), len(cases)
		}
		cases[i].apply(given)
	}
	linkTwins(cases, s.Evidence.Twins)
	s.Cases = cases
}

// casesOfSignals opens one case for each route, component or function that has signals.
func casesOfSignals(signals []Signal) []Case {
	var cases []Case
	index := map[string]int{}
	for _, signal := range signals {
		subject, title := signal.Symbol, signal.File
		if subject == "" {
			subject = strings.Join(signal.Routes, ", ")
		}
		if len(signal.Routes) == 1 {
			title = signal.Routes[0] + " (" + strings.TrimPrefix(signal.Symbol+" in ", " in ") + signal.File + ")"
		} else if subject != "" {
			title = clip(subject, 80) + " in " + signal.File
		}
		id := "case-" + digest(signal.File, subject)
		if _, known := index[id]; !known {
			index[id] = len(cases)
			cases = append(cases, Case{ID: id, Title: title, File: signal.File, Symbol: signal.Symbol})
		}
		c := &cases[index[id]]
		for _, route := range signal.Routes {
			if !slices.Contains(c.Routes, route) {
				c.Routes = append(c.Routes, route)
			}
		}
		c.Evidence = append(c.Evidence, Item{
			Source: signal.Kind, Text: signal.Text, Says: signal.Says, ByPerson: signal.Kind != SignalSmell,
			File: signal.File, Line: signal.Line, Code: signal.Code, Digest: signal.Digest,
		})
	}
	return cases
}

// judge gives a case that nobody has answered its status. Code and behaviour can match and both be
// wrong, so nothing closes without a person's word.
func (c *Case) judge() {
	c.Status, c.Decision, c.Conflict = StatusOpen, "", ""
	saying := func(decision Decision) int {
		return slices.IndexFunc(c.Evidence, func(item Item) bool { return item.ByPerson && item.Says == decision })
	}
	flagged := slices.IndexFunc(c.Evidence, func(item Item) bool { return item.Source == SourceKnownBug })
	meant, wrong := saying(Intentional), saying(Bug)
	agrees := !slices.ContainsFunc(c.Evidence, func(item Item) bool { return item.Says != c.Evidence[0].Says })
	if meant >= 0 && wrong >= 0 {
		c.Conflict = fmt.Sprintf("It is intentional according to %s, but a bug according to %s.", c.Evidence[meant].origin(), c.Evidence[max(flagged, wrong)].origin())
	}
	switch {
	case flagged >= 0 && len(c.Evidence) == 1:
		c.Reason = "The flagged bug matches no other case. Check the routes that it is about, and confirm it."
	case flagged >= 0:
		c.Status, c.Decision, c.Reason = StatusAgreed, Bug, "A person flagged it as a bug, which outranks comments and inference."
	case meant < 0 && wrong < 0:
		c.Reason = "Nobody has said whether this is meant."
	case agrees:
		c.Status, c.Decision, c.Reason = StatusAgreed, c.Evidence[0].Says, "Its evidence agrees, and a person's comment says so."
	case c.Conflict != "":
		c.Reason = "Its comments contradict each other."
	default:
		c.Reason = "A comment speaks for part of the evidence, but not for all of it."
	}
}

func (item Item) origin() string {
	if item.Source == SourceKnownBug {
		return "the flagged bug"
	}
	return fmt.Sprintf("the comment at %s:%d", item.File, item.Line)
}

// apply lets a person's answer override whatever the evidence says.
func (c *Case) apply(given answer) {
	c.Status, c.Decision, c.Note, c.Reason = StatusResolved, given.Decision, given.Note, "A person decided."
	c.EvidenceChanged = !slices.Equal(substance(c.Evidence), substance(given.Saw.Evidence))
	switch {
	case len(c.Evidence) == 0:
		c.Reason = "A person decided, and the evidence has since gone."
	case c.EvidenceChanged:
		c.Reason = "A person decided, but the evidence has changed since. Resolve it again to confirm."
	}
	if i := slices.IndexFunc(c.Evidence, func(item Item) bool { return item.ByPerson && item.Says != "" && item.Says != given.Decision }); i >= 0 {
		c.Conflict = cmp.Or(c.Conflict, fmt.Sprintf("The answer is %q, but %s says %q.", given.Decision, c.Evidence[i].origin(), c.Evidence[i].Says))
	}
}

// substance is evidence without its line numbers and layout.
func substance(items []Item) []string {
	var keys []string
	for _, item := range items {
		keys = append(keys, digest(item.Source, item.Text, item.Digest))
	}
	slices.Sort(keys)
	return keys
}

func linkTwins(cases []Case, groups [][]Span) {
	index := map[[2]string]int{}
	for i, c := range cases {
		index[[2]string{c.File, c.Symbol}] = i
	}
	for _, group := range groups {
		for i, span := range group {
			own, hasCase := index[[2]string{group[0].File, group[0].Name}]
			if i == 0 || !hasCase {
				continue
			}
			twin := Twin{File: span.File, Symbol: span.Name}
			if other, ok := index[[2]string{span.File, span.Name}]; ok {
				twin.Cases = []string{cases[other].ID}
			}
			cases[own].NearDuplicates = append(cases[own].NearDuplicates, twin)
		}
	}
}
