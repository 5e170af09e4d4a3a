package source

import (
	"cmp"
	"maps"
	"slices"
)

// Tally is coverage in a form that can be stored, and joined with that of other journeys without the code. Its keys stand for scripts.
type Tally map[uint64]ScriptTally

// ScriptTally counts the app's own tokens in one script, and lists every stretch of them that did not run.
type ScriptTally struct {
	Tokens int       `json:"tokens"`
	Unrun  []UnrunAt `json:"unrun"`
}

// UnrunAt is a stretch with the number of its first token in the script.
type UnrunAt struct {
	Unrun
	First int `json:"first"`
}

// Tally sums the coverage up.
func (c *Coverage) Tally() Tally {
	tally := Tally{}
	for key, s := range c.counts {
		own, stretches := s.unrun()
		script := ScriptTally{Tokens: own, Unrun: []UnrunAt{}}
		for _, one := range stretches {
			script.Unrun = append(script.Unrun, UnrunAt{one.describe(), one.first - s.first})
		}
		tally[key] = script
	}
	return tally
}

// Merge adds what ran elsewhere.
func (t Tally) Merge(other Tally) {
	for key, theirs := range other {
		if ours, known := t[key]; known {
			theirs.Unrun = overlaps(ours.Unrun, theirs.Unrun)
		}
		t[key] = theirs
	}
}

// overlaps takes two lists in the order of their tokens. An overlap starts where one stretch does and ends where one does, so its lines are known.
func overlaps(as, bs []UnrunAt) (both []UnrunAt) {
	end := func(u UnrunAt) int { return u.First + u.Tokens }
	for len(as) > 0 && len(bs) > 0 {
		if end(bs[0]) < end(as[0]) {
			as, bs = bs, as
		}
		overlap := as[0]
		if bs[0].First > overlap.First {
			overlap = bs[0]
		}
		overlap.Tokens, overlap.EndLine = end(as[0])-overlap.First, max(overlap.Line, as[0].EndLine)
		if overlap.Tokens > 0 {
			both = append(both, overlap)
		}
		as = as[1:]
	}
	return both
}

// Measure is that of Coverage.
func (t Tally) Measure(limit int) (ran, all int, largest []Unrun) {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		ran, all = ran+t[key].Tokens, all+t[key].Tokens
		for _, stretch := range t[key].Unrun {
			ran, largest = ran-stretch.Tokens, append(largest, stretch.Unrun)
		}
	}
	slices.SortStableFunc(largest, func(a, b Unrun) int { return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.File, b.File)) })
	return ran, all, largest[:min(limit, len(largest))]
}
