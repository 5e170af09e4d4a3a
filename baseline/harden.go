package baseline

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/explore/search"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// Hardening says what the search for more journeys has gained.
type Hardening struct {
	Mutants int `json:"mutants"`
	// Before and After count the mutants that the baseline noticed, and Added the journeys that made the difference.
	Before int `json:"noticedBefore"`
	After  int `json:"noticedAfter"`
	Added  int `json:"journeysAdded"`
}

// hardeningSeed is beyond any of an audit's, so that one measures with faults that were not trained on.
const hardeningSeed = 1 << 32

// hardeningBudgets is how many times the baseline's budget its search gets. One of the same length would mostly find the same.
const hardeningBudgets = 3

// harden searches again, and keeps of all the journeys that it takes those that notice a mutant which the baseline does not.
func (r *recorder) harden(ctx context.Context, reports []*gate.Report) ([]*gate.Report, error) {
	h := r.newHunt(hardeningSeed)
	if _, err := h.run(ctx, r.journeys); err != nil {
		return nil, err
	}
	r.hardening = &Hardening{Mutants: len(h.mutants), Before: len(h.mutants) - len(h.survivors())}
	r.hardening.After = r.hardening.Before
	if len(h.survivors()) == 0 || !r.searches() {
		return reports, nil
	}
	candidates, err := r.candidates(ctx)
	if err != nil {
		return nil, err
	}
	originals, err := h.run(ctx, candidates)
	if err != nil {
		return nil, err
	}
	useful := r.thoseThatNotice(originals)
	added, more := make([]*journey, len(useful)), make([]*gate.Report, len(useful))
	var keeping sync.Mutex
	bodies := maps.Clone(r.bodies)
	err = each(ctx, len(useful), "taking evidence", func(ctx context.Context, i int) (err error) {
		var own map[string][]byte
		added[i], own, more[i], err = r.evidenceFor(ctx, useful[i], nil)
		keeping.Lock()
		defer keeping.Unlock()
		maps.Copy(bodies, own)
		return err
	})
	r.journeys, r.bodies = slices.Concat(r.journeys, added), bodies
	r.hardening.After, r.hardening.Added = len(h.mutants)-len(h.survivors()), len(added)
	return append(reports, more...), err
}

// candidates returns every journey of another search, each with its responses.
func (r *recorder) candidates(ctx context.Context) ([]*journey, error) {
	budget := hardeningBudgets * r.Budget
	found, err := searchVariants(r.setup.VariantNames(), pass.Visit(ctx, r.live(archive.Journey{}, nil)), search.Config{
		Seed: uint64(r.setup.Settings.Seed) + hardeningSeed, Budget: budget, KeepsAll: true,
		Progress: func(p search.Progress) {
			progress.Report(ctx, "hardening: %d of %d steps", min(p.Steps, budget), budget)
		},
	})
	if err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(found.Journeys, func(j archive.Journey) bool {
		return slices.ContainsFunc(r.journeys, func(kept *journey) bool { return j.Begins(kept.Journey) })
	})
	all := make([]taken, len(fresh))
	err = each(ctx, len(fresh), "hardening", func(ctx context.Context, i int) (err error) {
		fresh[i].Name = nameOf(fresh[i], r.Start)
		all[i], err = r.takeOnce(ctx, fresh[i], nil)
		all[i].result, all[i].report = nil, nil
		return err
	})
	var journeys []*journey
	r.bodies = maps.Clone(r.bodies)
	for _, t := range all {
		maps.Copy(r.bodies, t.bodies)
		journeys = append(journeys, t.journey)
	}
	return journeys, err
}

// thoseThatNotice ends each journey at the last step that notices a mutant which none before it does.
func (r *recorder) thoseThatNotice(originals []*original) (journeys []archive.Journey) {
	noticed, names := map[any]bool{}, map[string]bool{}
	for _, j := range r.journeys {
		names[j.Name] = true
	}
	for _, o := range originals {
		last := -1
		o.notices.Range(func(m, step any) bool {
			if !noticed[m] {
				noticed[m], last = true, max(last, step.(int))
			}
			return true
		})
		if last < 0 {
			continue
		}
		j := o.Journey
		j.Steps = j.Steps[:last]
		if j.Name = nameOf(j, r.Start); !names[j.Name] {
			journeys, names[j.Name] = append(journeys, j), true
		}
	}
	return journeys
}
