package pass

import (
	"context"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
)

const (
	// maxReturns bounds the journeys for controls that were hidden, or whose page was left, before their turn.
	maxReturns = 4
	// maxLateTimers is how many timers are waited for after the load, and maxLateMs for how long in all.
	// A page that draws frames makes waiting dear, and gets maxDrawingMs.
	maxLateTimers, maxLateMs, maxDrawingMs = 4, 30 * 60_000, 32_000
	// tickingMs is the wait for what a fast timer may be counting towards.
	tickingMs = 62_000
	// maxRequestSteps bounds the steps that are taken again with slow and failing answers.
	maxRequestSteps = 3
	// maxRepeatedSteps bounds those that are taken again under a preference, or on the way to a sequel.
	maxRepeatedSteps = 8
	// narrowScreens bounds the sweep of a narrow window, whose page is long.
	narrowScreens = 6
)

// Plan decides on the steps of a journey as it goes.
type Plan func(context.Context, *Planner) error

// Tour plans the journeys over one page. The first finds out what the others are for, so each must end before the next is asked for.
type Tour struct {
	setup       *Setup
	interaction *explore.Interaction
	// loaded is the page at the end of its load, and queries are all the media queries that it was seen to have.
	loaded         explore.Glance
	queries, asked []string
	// fetched is true if the load asked for data, and fetching are the steps that did.
	fetched  bool
	fetching []archive.Action
	further  []plannedJourney
	// operated are the first visit's steps on controls, and sequels what some of them call for.
	operated []archive.Action
	sequels  sequels
	returns  int
}

type plannedJourney struct {
	archive.Journey
	plan Plan
}

// NewTour starts a tour.
func NewTour(setup *Setup) *Tour { return &Tour{setup: setup, interaction: explore.NewInteraction()} }

// FirstJourney is the name of the one that every tour begins with.
const FirstJourney = "first visit"

// First plans the load, the user's steps, the sweep and the interaction.
func (t *Tour) First(ctx context.Context, p *Planner) (err error) {
	if err := p.takeAll(ctx, explore.LoadSteps()); err != nil {
		return err
	}
	t.fetched = len(p.dataRequests(p.proxy.Traffic())) > 0
	if t.loaded, err = p.finder.Glance(ctx); err != nil {
		return err
	}
	if err := p.takeScripted(ctx, t.setup.Intent.Steps); err != nil {
		return err
	}
	if err := p.sweep(ctx); err != nil {
		return err
	}
	if err := t.interactFirst(ctx, p); err != nil {
		return err
	}
	last, err := p.finder.Glance(ctx)
	t.queries = slices.Concat(t.loaded.Queries, last.Queries, p.Hints().Queries)
	t.asked = slices.Concat(t.loaded.Asked, last.Asked, p.Hints().Asked)
	t.further = slices.Concat(t.conditions(), t.sequelJourneys())
	return err
}

func (t *Tour) interact(ctx context.Context, p *Planner) error {
	if !t.setup.Intent.Interact {
		return nil
	}
	return p.interact(ctx, t.interaction, func(archive.Action) error { return nil })
}

// interactFirst also notes what the other journeys are to do.
func (t *Tour) interactFirst(ctx context.Context, p *Planner) error {
	if !t.setup.Intent.Interact {
		return nil
	}
	if err := t.sequels.begin(ctx, p); err != nil {
		return err
	}
	return p.interact(ctx, t.interaction, func(step archive.Action) error {
		if len(p.Requests()) > 0 && step.Sealed == "" && len(t.fetching) < maxRequestSteps {
			t.fetching = append(t.fetching, step)
		}
		t.operated = append(t.operated, step)
		return t.sequels.note(ctx, p, t.operated)
	})
}

// next returns the next journey, which has no steps yet. Its plan is nil when the tour is over.
func (t *Tour) next() (archive.Journey, Plan) {
	if t.returns < maxReturns && t.interaction.Unfinished() {
		t.returns++
		return archive.Journey{Name: []string{"second", "third", "fourth", "fifth"}[t.returns-1] + " visit"}, t.returnVisit
	}
	t.returns = maxReturns
	if len(t.further) == 0 {
		return archive.Journey{}, nil
	}
	next := t.further[0]
	t.further = t.further[1:]
	return next.Journey, next.plan
}

func (t *Tour) returnVisit(ctx context.Context, p *Planner) error {
	if err := t.arrive(ctx, p); err != nil {
		return err
	}
	t.interaction.Restart(false)
	_, before := t.interaction.Controls()
	steps := t.interaction.Steps()
	err := t.interact(ctx, p)
	if _, after := t.interaction.Controls(); after == before && t.interaction.Steps() == steps {
		t.returns = maxReturns
	}
	return err
}

// arrive takes a further journey to where the first began to operate the page.
func (t *Tour) arrive(ctx context.Context, p *Planner) error {
	moment := explore.LoadMoments[len(explore.LoadMoments)-1]
	if t.loaded.Timers.Drawing && len(t.setup.Intent.Steps) == 0 {
		moment = explore.LoadMoments[len(explore.LoadMoments)-2]
	}
	if err := p.Take(ctx, archive.Action{Do: explore.Wait, WaitMs: moment}); err != nil {
		return err
	}
	return p.takeScripted(ctx, t.setup.Intent.Steps)
}

// conditions plans a journey for each thing that the page asks about.
func (t *Tour) conditions() (journeys []plannedJourney) {
	sizes, preferences := explore.ConditionsFor(t.queries, t.setup.Settings)
	if len(sizes)+len(preferences) > 0 {
		journeys = append(journeys, t.under("other windows and preferences", slices.Concat(sizes, preferences), len(sizes) > 0))
	}
	// A script may ask only once, as the page loads.
	_, asked := explore.ConditionsFor(t.asked, t.setup.Settings)
	for _, preference := range asked {
		if preference.Text != explore.Print {
			journeys = append(journeys, t.repeatingUnder(preference))
		}
	}
	if timers := t.loaded.Timers; !t.setup.RealClock && (timers.NextMs > 0 && timers.NextMs <= t.patience() || timers.Ticking && !timers.Drawing) {
		journeys = append(journeys, plannedJourney{archive.Journey{Name: "left alone"}, t.leaveAlone})
	}
	if (t.fetched || len(t.fetching) > 0) && !t.setup.RealClock {
		journeys = append(journeys, t.answered("slow answers", explore.Slow), t.answered("failing answers", explore.Failing))
	}
	return journeys
}

// under loads the page under the first of some conditions, operates the controls that only then show, and goes through the others.
func (t *Tour) under(name string, conditions []archive.Action, sweeps bool) plannedJourney {
	journey := archive.Journey{Name: name}
	// The user's steps were written for the page as it is by default.
	if len(t.setup.Intent.Steps) == 0 && conditions[0].Text != explore.Print {
		journey.Conditions = conditions[:1]
	}
	return plannedJourney{journey, func(ctx context.Context, p *Planner) error {
		if err := t.arrive(ctx, p); err != nil {
			return err
		}
		for i, condition := range conditions {
			condition.WaitMs = explore.ActionMs
			if i >= len(journey.Conditions) {
				if err := p.Take(ctx, condition); err != nil {
					return err
				}
			}
		}
		if !sweeps {
			return nil
		}
		// What is operated may seal the network, so it comes last.
		narrowest := conditions[0]
		narrowest.WaitMs = explore.ActionMs
		if len(conditions) > 1 {
			if err := p.Take(ctx, narrowest); err != nil {
				return err
			}
		}
		if err := p.sweepOne(ctx, "", 0, narrowScreens); err != nil {
			return err
		}
		t.interaction.Restart(true)
		return t.interact(ctx, p)
	}}
}

// repeatingUnder loads the page under a preference, and takes the first visit's first steps again.
func (t *Tour) repeatingUnder(preference archive.Action) plannedJourney {
	loaded := t.under(preference.Text, []archive.Action{preference}, false)
	return plannedJourney{loaded.Journey, func(ctx context.Context, p *Planner) error {
		if err := loaded.plan(ctx, p); err != nil {
			return err
		}
		steps := slices.Clone(t.operated[:min(maxRepeatedSteps, len(t.operated))])
		// A script may listen for a finger only where there is one.
		if preference.Text == explore.Touch {
			swipe := explore.Step{Do: explore.Swipe}.Action()
			swipe.On = drive.PageControl("")
			steps = append(steps, swipe)
		}
		return p.takeAll(ctx, steps)
	}}
}

func (t *Tour) patience() int64 {
	if t.loaded.Timers.Drawing {
		return maxDrawingMs
	}
	return maxLateMs
}

// leaveAlone waits for the timers that are due after the load.
func (t *Tour) leaveAlone(ctx context.Context, p *Planner) error {
	wait := explore.LoadMoments[len(explore.LoadMoments)-1]
	for range maxLateTimers + 1 {
		if err := p.Take(ctx, archive.Action{Do: explore.Wait, WaitMs: wait}); err != nil {
			return err
		}
		now, err := p.finder.Glance(ctx)
		wait = now.Timers.NextMs + explore.ActionMs
		if err != nil || now.Timers.NextMs == 0 || p.run.Page.Now()+wait > t.patience() {
			break
		}
	}
	now, err := p.finder.Glance(ctx)
	if err != nil || !now.Timers.Ticking || now.Timers.Drawing || p.run.Page.Now() >= tickingMs {
		return err
	}
	return p.Take(ctx, archive.Action{Do: explore.Wait, WaitMs: tickingMs - p.run.Page.Now()})
}

// answered has the page's requests for data answered slowly or with an error: those of its load, or else those of some steps.
func (t *Tour) answered(name, how string) plannedJourney {
	condition := archive.Action{Do: how}
	during, after := archive.Action{Do: explore.Wait, WaitMs: explore.SlowMs / 2}, archive.Action{Do: explore.Wait, WaitMs: 2 * explore.SlowMs}
	journey := archive.Journey{Name: name}
	// A failed load leaves nothing to operate.
	duringLoad := t.fetched && (how == explore.Slow && len(t.setup.Intent.Steps) == 0 || len(t.fetching) == 0)
	if duringLoad {
		journey.Conditions = []archive.Action{condition}
	}
	return plannedJourney{journey, func(ctx context.Context, p *Planner) error {
		steps := []archive.Action{during, after}
		if !duringLoad {
			if err := t.arrive(ctx, p); err != nil {
				return err
			}
			steps = []archive.Action{condition}
		}
		for _, step := range t.fetching {
			steps = append(steps, step, after)
		}
		return p.takeAll(ctx, steps)
	}}
}

// Further takes the journeys after the first, on the side that first was a pass of.
func (t *Tour) Further(ctx context.Context, side Spec, first *Result) (results []*Result, err error) {
	side.Prepare, side.Reference = nil, false
	if side.StreamTimes == nil {
		side.StreamTimes = TimesOf(t.setup.Rules, first.Entries())
	}
	for last := first; last.Stopped == nil && last.Landing.Obstacle == ""; results = append(results, last) {
		journey, plan := t.next()
		if plan == nil {
			break
		}
		side.Number = len(results) + 1
		if last, err = Run(ctx, side.Planning(journey, plan)); err != nil {
			return nil, err
		}
	}
	varied, err := t.inVariants(ctx, side, len(results))
	return append(results, varied...), err
}
