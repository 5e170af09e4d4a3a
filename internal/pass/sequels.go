package pass

import (
	"context"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
)

// maxSequels bounds the journeys of each kind, and maxRareWays the ways that one journey tries.
const maxSequels, maxRareWays = 2, 10

// sequels finds what a visitor does after a step, and what would end the first visit: a reload once something is stored, going back, closing a dialog.
type sequels struct {
	before explore.Glance
	found  []sequel
	// hasRareWays is true if some control has one, and hearsOtherTabs if the page listens for their storage.
	hasRareWays, hearsOtherTabs bool
}

type sequel struct {
	kind  string
	steps []archive.Action
}

const (
	afterStoring  = "after something is stored"
	afterMoving   = "back and forward"
	inDialog      = "with a dialog open"
	outsideDialog = "a click outside a dialog"
	afterWriting  = "after a write that succeeds"
)

func (s *sequels) begin(ctx context.Context, p *Planner) (err error) {
	ways, err := p.rareWays(ctx)
	if err != nil {
		return err
	}
	for _, way := range ways {
		s.hasRareWays, s.hearsOtherTabs = s.hasRareWays || way[0].Do != explore.OtherTab, s.hearsOtherTabs || way[0].Do == explore.OtherTab
	}
	s.before, err = p.finder.Glance(ctx)
	return err
}

// note looks at what the last of some steps has done.
func (s *sequels) note(ctx context.Context, p *Planner, taken []archive.Action) error {
	now, err := p.finder.Glance(ctx)
	if err != nil || p.leftPage() {
		return err
	}
	way := slices.Clone(taken[max(0, len(taken)-maxRepeatedSteps):])
	add := func(kind string, isDue bool, steps ...[]archive.Action) {
		if isDue && len(slices.DeleteFunc(slices.Clone(s.found), func(other sequel) bool { return other.kind != kind })) < maxSequels {
			s.found = append(s.found, sequel{kind, slices.Concat(steps...)})
		}
	}
	do := func(all ...string) (steps []archive.Action) {
		for _, do := range all {
			steps = append(steps, archive.Action{Do: do, WaitMs: explore.RestMs})
		}
		return steps
	}
	again := do(explore.Reload)
	if s.hearsOtherTabs {
		again = do(explore.Reload, explore.OtherTab)
	}
	add(afterStoring, now.Stored != s.before.Stored, way, again)
	add(afterMoving, now.URL != s.before.URL, way, do(explore.Back, explore.Forward))
	opened := slices.Contains(now.Looks, explore.Modal) && !slices.Contains(s.before.Looks, explore.Modal)
	add(inDialog, opened, way)
	add(outsideDialog, opened, way, []archive.Action{{Do: explore.Click, Text: explore.Outside, On: drive.PageControl(""), WaitMs: explore.RestMs}})
	wrote := slices.ContainsFunc(p.run.Checkpoints[len(p.run.Checkpoints)-1].Held, func(held archive.Held) bool { return held.Kind == explore.Request })
	add(afterWriting, wrote, way[:len(way)-1], []archive.Action{{Do: explore.Succeeding}}, way[len(way)-1:], do(explore.Wait))
	s.before = now
	return nil
}

func (t *Tour) sequelJourneys() (journeys []plannedJourney) {
	counts := map[string]int{}
	for _, s := range t.sequels.found {
		counts[s.kind]++
		if s.kind == inDialog {
			sizes, _ := explore.ConditionsFor(t.queries, t.setup.Settings)
			// The narrowest window and the lowest are where a dialog may not fit.
			for i, size := range sizes {
				size.WaitMs = explore.ActionMs
				if i == 0 || size.Y < sizes[i-1].Y {
					s.steps = append(s.steps, size)
				}
			}
			s.steps = append(s.steps, archive.Action{Do: explore.Key, Text: "Escape", WaitMs: explore.RestMs})
		}
		journeys = append(journeys, plannedJourney{archive.Journey{Name: fmt.Sprint(s.kind, " ", counts[s.kind])}, func(ctx context.Context, p *Planner) error {
			if err := t.arrive(ctx, p); err != nil {
				return err
			}
			return p.takeAll(ctx, s.steps)
		}})
	}
	if t.sequels.hasRareWays {
		journeys = append(journeys, plannedJourney{archive.Journey{Name: "less usual input"}, t.takeRareWays})
	}
	return journeys
}

// rareWays puts those that need no seal first.
func (p *Planner) rareWays(ctx context.Context) (ways [][]explore.Step, err error) {
	candidates, err := p.finder.Controls(ctx)
	hints := p.Hints()
	for _, c := range candidates {
		ways = append(ways, explore.RareWays(c, candidates, hints.Reads, hints.Keys)...)
	}
	ways = ways[:min(maxRareWays, len(ways))]
	seals := func(way []explore.Step) int { return min(1, len(way[len(way)-1].Seal(false))) }
	slices.SortStableFunc(ways, func(a, b []explore.Step) int { return seals(a) - seals(b) })
	return ways, err
}

func (t *Tour) takeRareWays(ctx context.Context, p *Planner) error {
	if err := t.arrive(ctx, p); err != nil {
		return err
	}
	ways, err := p.rareWays(ctx)
	if err != nil {
		return err
	}
	for _, step := range slices.Concat(ways...) {
		action := step.Action()
		action.Sealed = step.Seal(false)
		if action.On, err = p.finder.Describe(ctx, step.On.Frame, step.On.ID); action.On == nil {
			return err
		}
		if err := p.Take(ctx, action); err != nil || p.leftPage() {
			return err
		}
	}
	return nil
}
