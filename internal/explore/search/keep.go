package search

import (
	"cmp"
	"maps"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

const (
	// maxBounds is how many comparisons get a journey of their own, and boundTries how often each is taken to shorten it.
	maxBounds, boundTries = 6, 14
	// loadCost is what a journey costs beside its steps, in steps.
	loadCost = 4
)

// keep chooses journeys that cover every feature, and shortens them.
func (s *searcher) keep() (journeys []archive.Journey, err error) {
	covered := map[feature]bool{}
	add := func(t *trail, steps int) {
		for _, features := range t.features[:steps+1] {
			for _, f := range features {
				covered[f] = true
			}
		}
		journey := t.Journey
		journey.Steps = journey.Steps[:steps]
		if !slices.ContainsFunc(journeys, journey.Begins) {
			journeys = append(slices.DeleteFunc(journeys, func(other archive.Journey) bool { return !other.Written && other.Begins(journey) }), journey)
		}
	}
	for i, t := range s.trails {
		if t.known || i == 0 || s.KeepsAll {
			add(t, len(t.Steps))
		}
	}
	wasCovered := maps.Clone(covered)
	for {
		best, steps, needed := s.mostUseful(covered)
		if best == nil {
			break
		}
		if best, steps, err = s.withoutIdleSteps(best, steps, needed); err != nil {
			return nil, err
		}
		add(best, steps)
	}
	bounds, err := s.shortestWays(wasCovered)
	for _, t := range bounds {
		add(t, len(t.Steps))
	}
	for i, j := range journeys {
		if !s.draws && !j.Written && slices.ContainsFunc(j.Steps, func(step archive.Action) bool { return explore.Operates(step.Do) }) && j.Steps[len(j.Steps)-1].WaitMs < explore.LastWait.WaitMs {
			last := explore.LastWait
			last.N = len(j.Steps) + 1
			journeys[i].Steps = append(slices.Clip(j.Steps), last)
		}
	}
	return journeys, err
}

// mostUseful returns the beginning of a trail that gives the most features for its length, and those features.
func (s *searcher) mostUseful(covered map[feature]bool) (best *trail, steps int, needed map[feature]bool) {
	most := 0.0
	for _, t := range s.trails {
		fresh, last := map[feature]bool{}, 0
		for i, features := range t.features {
			for _, f := range features {
				if !covered[f] && !fresh[f] {
					fresh[f], last = true, i
				}
			}
		}
		if worth := float64(len(fresh)) / float64(last+loadCost); worth > most {
			most, best, steps, needed = worth, t, last, fresh
		}
	}
	return best, steps, needed
}

// withoutIdleSteps takes a journey again without the steps that did nothing, and keeps that if it gives the same.
func (s *searcher) withoutIdleSteps(t *trail, steps int, needed map[feature]bool) (*trail, int, error) {
	shorter, given := position{t, 0}.journey(), map[feature]bool{}
	for i, step := range t.Steps[:steps] {
		isNeeded := i == 0 || !t.idle[i] || step.Do == explore.Fill || step.Do == explore.Select || step.On == nil
		for _, f := range t.features[i+1] {
			isNeeded = isNeeded || needed[f] && !given[f]
			given[f] = true
		}
		if isNeeded {
			shorter.Steps = append(shorter.Steps, step)
		}
	}
	if steps-len(shorter.Steps) < 3 {
		return t, steps, nil
	}
	again, err := s.walk(shorter, false, func(*walk) error { return nil })
	if err != nil || again == nil || !again.gives(needed) {
		return t, steps, err
	}
	return again, len(again.Steps), nil
}

func (t *trail) gives(needed map[feature]bool) bool {
	missing := maps.Clone(needed)
	for _, f := range slices.Concat(t.features...) {
		delete(missing, f)
	}
	return len(missing) == 0
}

// shortestWays finds the shortest way into each branch that a comparison guards, which usually stands on its boundary.
func (s *searcher) shortestWays(covered map[feature]bool) (ways []*trail, err error) {
	nearest := map[feature]position{}
	for _, t := range s.trails {
		for block, steps := range t.bounds {
			if known, found := nearest[block]; !covered[block] && (!found || steps < known.steps) {
				nearest[block] = position{t, steps}
			}
		}
	}
	blocks := slices.SortedFunc(maps.Keys(nearest), func(a, b feature) int { return cmp.Or(nearest[a].steps-nearest[b].steps, cmp.Compare(a, b)) })
	for _, block := range blocks {
		at := nearest[block]
		if at.steps < 4 || len(ways) == maxBounds || slices.ContainsFunc(ways, func(t *trail) bool { return t.bounds[block] == len(t.Steps) }) {
			continue
		}
		journey := at.journey()
		first, last := journey.Steps[0], journey.Steps[at.steps-1]
		shortest := &trail{Journey: journey, features: at.trail.features[:at.steps+1], bounds: at.trail.bounds}
		explore.Shorten(journey.Steps[1:at.steps-1], boundTries, func(steps []archive.Action) bool {
			journey.Steps = slices.Concat([]archive.Action{first}, steps, []archive.Action{last})
			t, failure := s.walk(journey, false, func(*walk) error { return nil })
			err = cmp.Or(err, failure)
			if t == nil || t.bounds[block] == 0 {
				return false
			}
			shortest = t
			return true
		})
		ways = append(ways, shortest)
	}
	return ways, err
}

// reach counts the kinds of control that the kept journeys operate.
func (s *searcher) reach(journeys []archive.Journey) archive.Reach {
	reach, operated := s.swept, map[string]bool{}
	for _, journey := range journeys {
		for _, step := range journey.Steps {
			if step.On != nil && s.controls[groupOf(step.On.Label)] {
				operated[groupOf(step.On.Label)] = true
			}
		}
	}
	reach.Controls, reach.Operated = len(s.controls), len(operated)
	return reach
}
