package baseline

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/source"
)

// followUp is how many steps a mutant gets by itself once it has been reached. Most show at once, or never.
const followUp = 1

// hunt finds out which mutants some journeys tell from the original.
type hunt struct {
	*app
	mutants  []*mutant
	possible int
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
		originals[i], err = h.takeOriginal(ctx, journeys[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	err = eachOf(ctx, "mutant", len(mutants), "trying", func(ctx context.Context, i int) error {
		var soonest *original
		for _, o := range originals {
			if step, shown := o.shownAt[mutants[i]]; shown && (soonest == nil || step < soonest.shownAt[mutants[i]]) {
				soonest = o
			}
		}
		if soonest == nil {
			return nil
		}
		_, err := h.part(ctx, soonest, mutants[i:i+1], soonest.shownAt[mutants[i]]+followUp)
		return err
	})
	if err != nil {
		return nil, err
	}
	return originals, each(ctx, len(originals), "trying the survivors", func(ctx context.Context, i int) error { return h.sift(ctx, originals[i], mutants) })
}

func (h *hunt) takeOriginal(ctx context.Context, j *journey) (o *original, err error) {
	o = &original{journey: j, responses: h.replay(h.origin, j.responses, h.bodies), reaches: map[*mutant]int{}, shownAt: map[*mutant]int{}}
	mutants, selectors := h.survivors(), []string{}
	for _, m := range mutants {
		selectors = append(selectors, m.Selector())
	}
	list, _ := json.Marshal(selectors)
	spec := h.stored(j.Journey, o.responses)
	spec.Coverage = true
	spec.After = func(ctx context.Context, page *drive.Page, step archive.Action, checkpoint evidence.Checkpoint) error {
		if checkpoint.Root == nil {
			return nil
		}
		return page.EvalInDocuments(ctx, fmt.Sprintf("__clonegate.findsAny(%s)", list), func(_ string, value json.RawMessage) {
			var found []bool
			_ = json.Unmarshal(value, &found)
			for i, isThere := range found {
				if _, known := o.shownAt[mutants[i]]; isThere && !known {
					o.shownAt[mutants[i]] = step.N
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
			if _, known := o.reaches[m]; !known && slices.Contains(o.result.Files, m.Served) && m.IsReached(ran) {
				o.reaches[m] = step
				if selectors[i] == "" {
					o.shownAt[m] = step
				}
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

// sift goes on until a journey is the same with all of the mutants that it has not noticed.
func (h *hunt) sift(ctx context.Context, o *original, mutants []*mutant) error {
	for {
		found, err := h.part(ctx, o, mutants, len(o.Steps))
		if err != nil || found == nothing {
			return err
		}
		if found == onlyTogether {
			half := len(mutants) / 2
			return cmp.Or(h.sift(ctx, o, mutants[:half]), h.sift(ctx, o, mutants[half:]))
		}
	}
}

// finding is what a journey makes of some mutants.
type finding int

const (
	nothing finding = iota
	// onlyTogether is a difference that no one of them was seen to bring about.
	onlyTogether
	someNoticed
)

// part takes a journey up to a step with some mutants, and where it differs halves them until it knows which are behind that.
func (h *hunt) part(ctx context.Context, o *original, mutants []*mutant, last int) (finding, error) {
	mutants = slices.DeleteFunc(slices.Clone(mutants), func(m *mutant) bool {
		step, reaches := o.reaches[m]
		return !reaches || step > last || m.noticed.Load()
	})
	if len(mutants) == 0 {
		return nothing, nil
	}
	verdict, step, err := h.try(ctx, o, mutants, min(last, len(o.Steps)), true)
	switch {
	case err != nil || verdict == gate.Pass:
		return nothing, err
	case len(mutants) == 1 && verdict == gate.Incomplete:
		mutants[0].unmeasured.Store(true)
		return nothing, nil
	case len(mutants) == 1:
		mutants[0].noticed.Store(true)
		o.notices.Store(mutants[0], step)
		return someNoticed, nil
	}
	// The one that was reached last is the likeliest.
	slices.SortStableFunc(mutants, func(a, b *mutant) int { return o.lastReached(b, step) - o.lastReached(a, step) })
	for _, some := range [][]*mutant{mutants[:len(mutants)/2], mutants[len(mutants)/2:]} {
		if found, err := h.part(ctx, o, some, step); err != nil || found == someNoticed {
			return found, err
		}
	}
	return onlyTogether, nil
}

func (o *original) lastReached(m *mutant, by int) int {
	if step, shown := o.shownAt[m]; shown && step <= by {
		return step
	}
	return -1
}

// try returns what a check would say of a journey's first steps, and at which. With hasty, it first ends where the page is read otherwise.
func (h *hunt) try(ctx context.Context, o *original, mutants []*mutant, last int, hasty bool) (verdict gate.Verdict, step int, err error) {
	last = min(last, len(o.result.Checkpoints)-1)
	shorter, stopped := o.Journey, false
	shorter.Steps = shorter.Steps[:last]
	spec := h.stored(shorter, o.responses)
	spec.Patch = pass.Patch{}
	for _, m := range mutants {
		spec.Patch[m.Served] = append(spec.Patch[m.Served], m.Edit())
	}
	spec.Until = func(c evidence.Checkpoint) bool {
		stopped = hasty && c.Action < last && !readAlike(c, o.result.Checkpoints[c.Action])
		return stopped
	}
	result, err := pass.Run(ctx, spec)
	// No check passes a page that hangs.
	if errors.Is(err, drive.ErrHung) {
		return gate.Fail, last, nil
	} else if err != nil {
		return "", 0, err
	}
	if stopped {
		last = len(result.Checkpoints) - 1
	}
	found := h.evidenceOf([]*pass.Result{o.result}, result)
	found.Doubts, found.Variables = o.doubts, o.variables
	report, err := judge.Passes(found.Until(last), h.Options)
	if err != nil {
		return "", 0, err
	}
	// A style that differs out of sight is forgiven if it later shows, and looks the same.
	isSure := slices.ContainsFunc(report.Residual, func(f gate.Field) bool { return f.Kind != gate.Style })
	switch {
	case report.Verdict == gate.Fail && (isSure || last == len(o.result.Checkpoints)-1):
		return gate.Fail, max(report.Residual[0].Step, map[bool]int{false: last}[isSure]), nil
	case stopped:
		return h.try(ctx, o, mutants, len(shorter.Steps), false)
	case report.Verdict == gate.Fail:
		return gate.Pass, last, nil
	}
	return report.Verdict, last, nil
}

func readAlike(a, b evidence.Checkpoint) bool {
	return a.Root != nil && b.Root != nil && a.Root.Whole == b.Root.Whole && bytes.Equal(a.Screenshot, b.Screenshot) &&
		strings.Join(a.Errors, "") == strings.Join(b.Errors, "") && a.Outcome == b.Outcome
}
