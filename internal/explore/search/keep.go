package search

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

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
	var kept []*position
	covered := map[feature]bool{}
	choose := func(at position) *position {
		for _, f := range slices.Concat(at.trail.features[:at.steps+1]...) {
			covered[f] = true
		}
		kept = append(kept, &at)
		return &at
	}
	for i, t := range s.trails {
		if t.known || i == 0 || s.KeepsAll {
			choose(position{t, len(t.Steps)})
		}
	}
	var shortening errgroup.Group
	shortening.SetLimit(max(1, s.Workers))
	var bounds []*trail
	wasCovered := maps.Clone(covered)
	shortening.Go(func() (err error) {
		bounds, err = s.shortestWays(wasCovered)
		return err
	})
	for best, needed := s.mostUseful(covered); best.trail != nil; best, needed = s.mostUseful(covered) {
		chosen := choose(best)
		shortening.Go(func() (err error) {
			*chosen, err = s.withoutIdleSteps(best, needed)
			return err
		})
	}
	if err := shortening.Wait(); err != nil {
		return nil, err
	}
	for _, t := range bounds {
		kept = append(kept, &position{t, len(t.Steps)})
	}
	for _, at := range kept {
		journey := at.trail.Journey
		journey.Steps = journey.Steps[:at.steps]
		if !slices.ContainsFunc(journeys, journey.Begins) {
			journeys = append(slices.DeleteFunc(journeys, func(other archive.Journey) bool { return !other.Written && other.Begins(journey) }), journey)
		}
	}
	for i, j := range journeys {
		if !s.draws && !j.Written && slices.ContainsFunc(j.Steps, func(step archive.Action) bool { return explore.Operates(step.Do) }) && j.Steps[len(j.Steps)-1].WaitMs < explore.LastWait.WaitMs {
			last := explore.LastWait
			last.N = len(j.Steps) + 1
			journeys[i].Steps = append(slices.Clip(j.Steps), last)
		}
	}
	return journeys, nil
}

// retake takes a journey only to see what it gives. It leaves the search as it is, so several may run side by side.
func (s *searcher) retake(journey archive.Journey) (*trail, error) {
	return s.walk(journey, false, func(*walk) error { return nil })
}

// mostUseful returns the beginning of a trail that gives the most features for its length, and those features.
func (s *searcher) mostUseful(covered map[feature]bool) (best position, needed map[feature]bool) {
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
			most, best, needed = worth, position{t, last}, fresh
		}
	}
	return best, needed
}

// withoutIdleSteps takes a journey again without the steps that did nothing, and keeps that if it gives the same.
func (s *searcher) withoutIdleSteps(at position, needed map[feature]bool) (position, error) {
	t := at.trail
	shorter, given := position{t, 0}.journey(), map[feature]bool{}
	for i, step := range t.Steps[:at.steps] {
		isNeeded := i == 0 || !t.idle[i] || entersValue(step) || step.On == nil
		for _, f := range t.features[i+1] {
			isNeeded = isNeeded || needed[f] && !given[f]
			given[f] = true
		}
		if isNeeded {
			shorter.Steps = append(shorter.Steps, step)
		}
	}
	if at.steps-len(shorter.Steps) < 3 {
		return at, nil
	}
	again, err := s.retake(shorter)
	if err != nil || again == nil || !again.gives(needed) {
		return at, err
	}
	return position{again, len(again.Steps)}, nil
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
			t, failure := s.retake(journey)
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
