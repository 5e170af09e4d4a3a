// Package search finds a small set of journeys that covers all that an app was seen to do. It works as a coverage-guided fuzzer does.
// It is pure: it reaches the app only through Visit, and the same seed and the same answers give the same journeys.
package search

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// Sight is what a page is like after a step, as far as can be told without a screenshot.
type Sight struct {
	// Address has no origin. It is empty if the page is not the app's.
	Address  string
	Controls []explore.Candidate
	// Parts has the visible text of each part of the page, and Looks the tags, classes and states that show.
	Parts map[string]string
	Looks []string
	// Stored is a hash of the page's storage.
	Stored string
	Window explore.Scroller
	// Links are the addresses within the app that may be opened by themselves.
	Links []string
	// Sizes and Preferences are the conditions that the page asks about.
	Sizes, Preferences []archive.Action
	// AskedByScript are the preferences that its script reads, and Drawing is true if that runs with each frame.
	AskedByScript []archive.Action
	Drawing       bool
	// NextTimerMs is how long it is until a timer that was set once is due, or 0.
	NextTimerMs int64
	Vocabulary  explore.Vocabulary
	// Keys and Reads are as in explore.RareWays.
	Keys, Reads []string

	// The rest is about the step. Blocks are those of script that ran a new number of times, and Bounds those of them that a comparison guards.
	Blocks, Bounds []uint64
	// Requests are the methods and addresses that the page's script asked for, and Sent those that were held back.
	Requests, Sent []string
	// AwaitsAnswer is true if a script would have heard what became of one of Sent.
	AwaitsAnswer bool
	// Performed is false if the step could not be done. Asked is true if it raised a dialog that can be accepted.
	Performed, Asked bool
	// Wrote is true once the journey has changed the server's data, and Unanswered if a seal left a read without an answer.
	Wrote, Unanswered bool
}

// Session is a page in a fresh browser context.
type Session interface {
	Sight() Sight
	// Describe returns nil if the control has gone.
	Describe(explore.Candidate) (*archive.Control, error)
	// Take returns the step as it must be stored.
	Take(archive.Action) (archive.Action, error)
}

// Visit loads a journey's start under its conditions, and calls use. It takes none of the journey's steps.
type Visit func(journey archive.Journey, use func(Session) error) error

// ErrDeadEnd is returned by a Visit or a step that cannot go on, when the search can.
var ErrDeadEnd = errors.New("the journey cannot go on")

// Config bounds a search.
type Config struct {
	Seed uint64
	// Budget counts steps. Opening each of the app's addresses is not counted.
	Budget int
	// Known are journeys that are kept as far as they can still be taken. The search goes on from their ends.
	Known []archive.Journey
	// KeepsAll returns every journey that was taken, and not a small set.
	KeepsAll bool
	// Workers is how many journeys may be shortened side by side, through the same Visit.
	Workers int
	// Progress, if set, is called after each step of the search itself.
	Progress func(Progress)
}

// Progress counts what a search has done so far.
type Progress struct{ Steps, Journeys, Pages, Blocks int }

// Result is what a search found.
type Result struct {
	Journeys []archive.Journey
	Steps    int
	// Reach counts kinds of control, and pixels over all pages.
	Reach archive.Reach
	// Spent is true if the budget ended the search while it still found something new.
	Spent bool
}

const (
	// usualLength is how many steps a journey takes before it needs something new to go on, and maxLength is where it ends anyway.
	usualLength, maxLength = 24, 60
	maxAddresses           = 100
	// samples is how many addresses of one template are opened beyond maxAddresses.
	samples = 2
)

// searcher is one search on its way.
type searcher struct {
	Config
	visit  Visit
	random *rand.Rand
	steps  int
	// lastFound is the step that last gave a new feature.
	lastFound int
	seen      map[feature]bool
	trails    []*trail
	// errands are journeys that are taken as they stand, before any other.
	errands []errand
	// settleMs is how long the start page takes to come to rest.
	settleMs int64
	// draws is true once a page has run with each frame, which makes waiting dear.
	draws bool
	// restless holds the parts of pages that change by themselves.
	restless  map[string]bool
	addresses map[string]bool
	templates map[string]int
	asked     map[string]bool
	blocks    map[uint64]bool
	// controls holds the kinds that have been seen, and swept sums up the sweeps.
	controls map[string]bool
	swept    archive.Reach
	history
}

// errand is a journey to take, and how to go on after its last step.
type errand struct {
	archive.Journey
	// sweeps scrolls through the page, and wanders explores from there.
	sweeps, wanders bool
	known           bool
	// list, if set, is built up there.
	list *list
	// arrow, if set, is the press of an arrow key, of which more follow there.
	arrow *archive.Action
	// offer, if set, names the one that the journey has come for.
	offer string
}

// Run searches.
func Run(visit Visit, config Config) (Result, error) {
	s := &searcher{
		Config: config, visit: visit, random: rand.New(rand.NewPCG(config.Seed, 0)), history: newHistory(), settleMs: explore.LoadMoments[0],
		seen: map[feature]bool{}, restless: map[string]bool{}, addresses: map[string]bool{}, templates: map[string]int{}, asked: map[string]bool{},
		blocks: map[uint64]bool{}, controls: map[string]bool{},
	}
	s.errands = []errand{{Journey: archive.Journey{Steps: explore.LoadSteps()}, sweeps: true}}
	for _, known := range config.Known {
		s.errands = append(s.errands, errand{Journey: known, known: true, wanders: known.Written})
	}
	for next, ok := s.next(); ok; next, ok = s.next() {
		if err := s.run(next); err != nil {
			return Result{}, err
		}
	}
	result := Result{Steps: s.steps, Spent: s.steps >= s.Budget && !s.isStale()}
	var err error
	result.Journeys, err = s.keep()
	result.Reach = s.reach(result.Journeys)
	return result, err
}

// isStale gives a larger app longer to show something new.
func (s *searcher) isStale() bool { return s.steps-s.lastFound > min(200, 30+8*len(s.groups)) }

// next chooses where the next journey begins: at an errand, at a step that has not been tried, or at a state that has been fruitful.
func (s *searcher) next() (errand, bool) {
	for len(s.errands) > 0 {
		first := s.errands[0]
		s.errands = s.errands[1:]
		if s.steps < s.Budget || first.sweeps || first.known {
			return first, true
		}
	}
	if s.steps >= s.Budget || len(s.trails) == 0 {
		return errand{}, false
	}
	if untried, found := s.takeFrontier(); found {
		return untried, true
	}
	if s.isStale() || len(s.groups) == 0 {
		return errand{}, false
	}
	from := position{trail: s.trails[s.random.IntN(len(s.trails))]}
	if from.trail.lastNew <= usualLength && s.random.IntN(3) == 0 && len(from.trail.Conditions) == 0 {
		from.steps = from.trail.lastNew
	}
	return errand{Journey: from.journey(), wanders: true}, true
}

func (s *searcher) run(e errand) error {
	if len(e.Steps) == 0 {
		e.Steps = []archive.Action{{Do: explore.Wait, WaitMs: s.settleMs}}
	}
	before := s.steps
	t, err := s.walk(e.Journey, true, func(w *walk) error {
		if e.sweeps {
			if err := w.sweep(); err != nil {
				return err
			}
		}
		if e.list != nil {
			return w.build(*e.list)
		}
		if e.arrow != nil {
			return w.pressArrows(*e.arrow)
		}
		if e.offer != "" {
			if err := w.followNamed(e.offer); err != nil {
				return err
			}
		}
		if e.wanders {
			return w.wander()
		}
		return nil
	})
	if e.sweeps || e.known {
		s.steps, s.lastFound = before, min(s.lastFound, before)
	} else {
		// A journey that ends at its load must still bring the search nearer its end.
		s.steps = max(s.steps, before+1)
	}
	if t != nil {
		t.known, s.trails = e.known, append(s.trails, t)
	}
	return err
}

// once is true the first time that it is asked about a thing.
func (s *searcher) once(thing string) bool {
	first := !s.asked[thing]
	s.asked[thing] = true
	return first
}

// addLinks has each address opened, and past maxAddresses a few of each template.
func (s *searcher) addLinks(links []string) {
	for _, address := range links {
		template := explore.Template(address)
		if s.addresses[address] || len(s.addresses) >= maxAddresses && s.templates[template] >= samples || len(s.addresses) >= 3*maxAddresses {
			continue
		}
		s.addresses[address] = true
		s.templates[template]++
		s.errands = append(s.errands, errand{Journey: archive.Journey{Start: address}, sweeps: true})
	}
}

// addVariations has the step that was just taken taken again: with a slow and a failing answer to each new kind of request, and with its dialog accepted.
func (s *searcher) addVariations(t *trail, sight Sight) {
	vary := func(change func(*archive.Action), after ...archive.Action) {
		varied := position{t, len(t.Steps)}.journey()
		change(&varied.Steps[len(varied.Steps)-1])
		varied.Steps = append(varied.Steps, after...)
		s.errands = append(s.errands, errand{Journey: varied})
	}
	isLoading := !slices.ContainsFunc(t.Steps, func(step archive.Action) bool { return step.Do != explore.Wait })
	for _, request := range sight.Requests {
		kind := explore.Template(request)
		if !s.once("vary " + kind) {
			continue
		}
		for _, how := range []string{explore.Slow, explore.Failing} {
			condition := archive.Action{Do: how, Text: kind}
			rest := archive.Action{Do: explore.Wait, WaitMs: explore.SlowMs}
			if isLoading {
				steps := []archive.Action{{Do: explore.Wait, WaitMs: explore.SlowMs / 2}, rest}
				s.errands = append(s.errands, errand{Journey: archive.Journey{Start: t.Start, Conditions: []archive.Action{condition}, Steps: steps}, wanders: how == explore.Failing})
			} else {
				vary(func(step *archive.Action) { *step = condition }, t.Steps[len(t.Steps)-1], rest)
			}
		}
	}
	if sight.AwaitsAnswer && !isLoading && s.once("succeed "+explore.Template(sight.Sent[0])) {
		vary(func(step *archive.Action) { *step = archive.Action{Do: explore.Succeeding} }, t.Steps[len(t.Steps)-1], archive.Action{Do: explore.Wait, WaitMs: explore.RestMs})
	}
	for _, preference := range sight.AskedByScript {
		if len(t.Conditions) == 0 && preference.Text != explore.Print && s.once("repeat under "+preference.Text) {
			repeated := position{t, len(t.Steps)}.journey()
			repeated.Conditions = []archive.Action{preference}
			s.errands = append(s.errands, errand{Journey: repeated, wanders: isLoading})
		}
	}
	if last := len(t.Steps) - 1; sight.Asked && last >= 0 && t.Steps[last].Dialog == "" && t.Steps[last].On != nil && s.once("accept "+groupOf(t.Steps[last].On.Label)) {
		vary(func(step *archive.Action) { step.Dialog, step.Sealed = explore.Accept, explore.RuleDialog })
	}
}

// addConditions has the first page that asks about a preference loaded under it, and in the narrowest window, since scripts may ask only once.
func (s *searcher) addConditions(start string, sight Sight) {
	for _, condition := range slices.Concat(sight.Sizes[:min(1, len(sight.Sizes))], sight.Preferences) {
		if condition.Text != explore.Print && s.once("load "+condition.Do+condition.Text) {
			s.errands = append(s.errands, errand{Journey: archive.Journey{Start: start, Conditions: []archive.Action{condition}}, sweeps: true})
		}
	}
}
