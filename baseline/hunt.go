package baseline

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/source"
)

// followUp is how many steps a mutant gets by itself once it has been reached. A constant is often read at the load, and used a few steps later.
const followUp = 10

// hunt finds out which mutants some journeys tell from the original.
type hunt struct {
	*app
	mutants  []*mutant
	possible int
	// parting is held while mutants are told apart, since the journeys beside that one probably differ for the same reason.
	parting sync.Mutex
}

type mutant struct {
	source.Fault
	reached, noticed, unmeasured atomic.Bool
}

// original is a journey on its stored responses.
type original struct {
	*journey
	responses *archive.Archive
	result    *pass.Result
	// reaches has the first step at which each mutant could show, and shownAt the first at which a style's element was there.
	reaches, shownAt map[*mutant]int
	// ranAt has the steps in which a script's mutant ran.
	ranAt map[*mutant][]int
	// notices has the step at which it has noticed each of some mutants.
	notices sync.Map
}

// newHunt draws the mutants.
func (a *app) newHunt(seed uint64) *hunt {
	var files []*source.File
	for _, j := range a.journeys {
		for _, file := range a.base.Code.FilesIn(a.replay(a.origin, j.responses, a.bodies)) {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	slices.SortFunc(files, func(a, b *source.File) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Content, b.Content))
	})
	var faults []source.Fault
	for _, file := range files {
		faults = append(faults, source.Faults(file)...)
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(faults), func(i, k int) { faults[i], faults[k] = faults[k], faults[i] })
	h := &hunt{app: a, possible: len(faults)}
	for _, fault := range faults[:min(a.Mutants, len(faults))] {
		h.mutants = append(h.mutants, &mutant{Fault: fault})
	}
	return h
}

func (h *hunt) survivors() []*mutant {
	return slices.DeleteFunc(slices.Clone(h.mutants), func(m *mutant) bool { return m.noticed.Load() })
}

// run tries each mutant alone where it is reached soonest. Those that are left go through each journey together, and are parted only if it differs.
func (h *hunt) run(ctx context.Context, journeys []*journey) (originals []*original, err error) {
	originals = make([]*original, len(journeys))
	mutants := h.survivors()
	err = each(ctx, len(journeys), "taking the original", func(ctx context.Context, i int) (err error) {
		// The longest are last, and would leave one worker to finish alone.
		i = len(journeys) - 1 - i
		originals[i], err = h.takeOriginal(ctx, journeys[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	err = eachOf(ctx, "mutant", len(mutants), "trying", func(ctx context.Context, i int) error {
		m := mutants[i]
		showing := slices.DeleteFunc(slices.Clone(originals), func(o *original) bool { _, shown := o.shownAt[m]; return !shown })
		if len(showing) == 0 {
			return nil
		}
		// Of those that are as soon, the one that does most in the steps that follow.
		o := slices.MinFunc(showing, func(a, b *original) int {
			return cmp.Or(a.shownAt[m]-b.shownAt[m], b.shownBy(b.shownAt[m]+followUp)-a.shownBy(a.shownAt[m]+followUp))
		})
		_, err := h.part(ctx, o, mutants[i:i+1], o.shownAt[m]+followUp)
		return err
	})
	if err != nil {
		return nil, err
	}
	return originals, each(ctx, len(originals), "trying the survivors", func(ctx context.Context, i int) error { return h.sift(ctx, originals[i], mutants) })
}

func (h *hunt) takeOriginal(ctx context.Context, j *journey) (o *original, err error) {
	o = &original{journey: j, responses: h.replay(h.origin, j.responses, h.bodies), reaches: map[*mutant]int{}, shownAt: map[*mutant]int{}, ranAt: map[*mutant][]int{}}
	mutants, selectors := h.survivors(), []string{}
	for _, m := range mutants {
		selectors = append(selectors, m.Selector())
	}
	sought := slices.Clone(selectors)
	spec := h.stored(j.Journey, o.responses)
	spec.Coverage = true
	spec.After = func(ctx context.Context, page *drive.Page, step archive.Action, checkpoint evidence.Checkpoint) error {
		if checkpoint.Root == nil {
			return nil
		}
		list, _ := json.Marshal(sought)
		return page.EvalInDocuments(ctx, fmt.Sprintf("__clonegate.findsAny(%s)", list), func(_ string, value json.RawMessage) {
			var found []bool
			_ = json.Unmarshal(value, &found)
			for i, isThere := range found {
				if isThere {
					o.shownAt[mutants[i]], sought[i] = step.N, ""
				}
			}
		})
	}
	if o.result, err = pass.Run(ctx, spec); err != nil {
		return nil, err
	}
	for step := range o.result.Checkpoints {
		ran := o.result.CoverageAt(step)
		for i, m := range mutants {
			if !slices.Contains(o.result.Files, m.Served) || !m.IsReached(ran) {
				continue
			}
			if _, known := o.reaches[m]; !known {
				o.reaches[m] = step
			}
			if selectors[i] == "" {
				o.shownAt[m], o.ranAt[m] = o.reaches[m], append(o.ranAt[m], step)
			}
		}
	}
	for m := range o.shownAt {
		if _, isServed := o.reaches[m]; !isServed {
			delete(o.shownAt, m)
		} else {
			m.reached.Store(true)
		}
	}
	return o, nil
}

// shownBy counts the mutants that could have shown by a step.
func (o *original) shownBy(step int) (count int) {
	for _, at := range o.shownAt {
		if at <= step {
			count++
		}
	}
	return count
}
