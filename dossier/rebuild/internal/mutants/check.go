// Package mutants breaks the code that the tests reach, one place at a time, to see whether they notice.
//
// All mutants are compiled in at once, each behind a switch, so most cost a few requests and no restart.
package mutants

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

//go:embed probe.cjs
var probe []byte

// Outcome is what became of a mutant. It is "" for one in code that no route reaches.
type Outcome string

// The outcomes. Only Killed counts for a test.
const (
	Killed     Outcome = "killed"
	Survived   Outcome = "survived"
	NotStarted Outcome = "did not start"
)

// Subject is what Check works on.
type Subject struct {
	App   *sandbox.Workspace
	Tests []*scenario.Scenario
	Files []*syntax.File
	// Secrets are the variables that the tests send.
	Secrets []string
	// IsHandler reports whether a function answers a route.
	IsHandler func(*syntax.Node) bool
	// Reaches reports whether the source of a route leads to a node.
	Reaches func(route string, node *syntax.Node) bool
}

// Result is the outcome of Check.
type Result struct {
	// Mutants are those in code that a route reaches.
	Mutants []*Mutant
	// Trusted holds the tests that killed at least one.
	Trusted map[*scenario.Scenario]bool
}

type checker struct {
	Subject
	ctx     context.Context
	worker  *suite.Worker
	timeout time.Duration
	epoch   int
	// loaded is the mutant that the running app was started with, and tainted is set once its state may be a mutant's work.
	loaded  *Mutant
	tainted bool
}

// Check tries every reached mutant against the tests that reach it, and then every test that has killed none yet.
func Check(ctx context.Context, subject Subject) (Result, error) {
	c := &checker{Subject: subject, ctx: ctx, timeout: 30 * time.Second, tainted: true}
	all := c.instrument()
	err := subject.App.Preload("probe.cjs", probe)
	if err != nil {
		return Result{}, err
	}
	if c.worker, err = suite.StartWorker(ctx, subject.Tests, subject.Secrets...); err != nil {
		return Result{}, err
	}
	defer c.worker.Close()
	if err := c.start(nil); err != nil {
		return Result{}, fmt.Errorf("the app does not start with its mutants compiled in: %w", err)
	}
	reachedBy, err := c.trace(all)
	if err != nil {
		return Result{}, err
	}
	result := Result{Trusted: map[*scenario.Scenario]bool{}}
	result.Mutants = slices.DeleteFunc(all, func(m *Mutant) bool { return len(reachedBy[m]) == 0 })
	order := slices.Clone(result.Mutants)
	slices.SortStableFunc(order, func(a, b *Mutant) int { return cost(a) - cost(b) })

	survived := map[[2]any]bool{}
	try := func(m *Mutant, test *scenario.Scenario) error {
		if survived[[2]any{m, test}] || m.Outcome == NotStarted {
			return nil
		}
		killed, err := c.kills(test, m)
		if survived[[2]any{m, test}] = !killed; killed {
			m.Outcome, result.Trusted[test] = Killed, true
		}
		return err
	}
	for i, m := range order {
		progress.Report(ctx, "mutant %d of %d: %s in %s", i+1, len(order), m.Kind, m.Node.File.Path)
		m.Outcome = Survived
		for _, test := range reachedBy[m] {
			if m.Outcome == Survived {
				if err := try(m, test); err != nil {
					return Result{}, err
				}
			}
		}
	}
	slices.SortStableFunc(order, func(a, b *Mutant) int { return cmp.Or(cost(a)-cost(b), len(reachedBy[a])-len(reachedBy[b])) })
	for i, test := range c.Tests {
		progress.Report(ctx, "test %d of %d: finding a mutant that it kills", i+1, len(c.Tests))
		for _, m := range order {
			if !result.Trusted[test] && m.Outcome == Killed && slices.Contains(reachedBy[m], test) {
				if err := try(m, test); err != nil {
					return Result{}, err
				}
			}
		}
	}
	return result, nil
}

// cost orders mutants by how likely they are to need a restart. An emptied handler changes no state.
func cost(m *Mutant) int {
	switch {
	case m.atLoad():
		return 2
	case m.Kind == EmptyFunction && m.Becomes != "null":
		return 0
	}
	return 1
}

func (c *checker) instrument() []*Mutant {
	var all []*Mutant
	// A body parser has no work in an app that takes no body.
	sendsBodies := slices.ContainsFunc(c.Tests, func(test *scenario.Scenario) bool {
		return slices.ContainsFunc(test.Steps, func(step *scenario.Step) bool { return step.Encoding == "json" })
	})
	c.App.Overlay = map[string][]byte{}
	for _, file := range c.Files {
		found := slices.DeleteFunc(Find(file, c.IsHandler), func(m *Mutant) bool {
			return m.Kind == DropMiddleware && !sendsBodies && strings.HasSuffix(m.Node.Field("function").Text(), ".json")
		})
		for i, m := range found {
			m.id = len(all) + i + 1
		}
		if source, parses := Instrument(file, found); parses && len(found) > 0 {
			c.App.Overlay[file.Path], all = source, append(all, found...)
		}
	}
	return all
}

// trace runs each test once with no mutant on, and returns the tests that reach each mutant, the likeliest killers first.
func (c *checker) trace(all []*Mutant) (map[*Mutant][]*scenario.Scenario, error) {
	reachedBy := map[*Mutant][]*scenario.Scenario{}
	var slowest time.Duration
	for i, test := range c.Tests {
		progress.Report(c.ctx, "test %d of %d: tracing the code that it reaches", i+1, len(c.Tests))
		_ = os.Remove(c.App.Scratch("reached.txt"))
		start := time.Now()
		if passed, err := c.passes(test, nil); err != nil {
			return nil, err
		} else if !passed {
			continue // A test that fails with no mutant on can kill none.
		}
		slowest = max(slowest, time.Since(start)/time.Duration(len(test.Steps)+test.Writes()))
		text, _ := os.ReadFile(c.App.Scratch("reached.txt"))
		reached := map[int]bool{}
		for word := range strings.FieldsSeq(string(text)) {
			id, _ := strconv.Atoi(word)
			reached[id] = true
		}
		for _, m := range all {
			if reached[m.id] && !m.atLoad() || m.atLoad() && c.Reaches(test.Route, m.Node) {
				reachedBy[m] = append(reachedBy[m], test)
			}
		}
	}
	c.timeout = 2*time.Second + 10*slowest
	for m, tests := range reachedBy {
		rank := func(test *scenario.Scenario) int {
			rank := len(test.Steps)
			if !c.Reaches(test.Route, m.Node) {
				rank += 100
			}
			if test.HeldOut {
				rank += 10
			}
			return rank
		}
		slices.SortStableFunc(tests, func(a, b *scenario.Scenario) int { return rank(a) - rank(b) })
	}
	return reachedBy, nil
}

func (c *checker) setSwitch(m *Mutant) error {
	id := 0
	if m != nil {
		id = m.id
	}
	c.epoch++
	staged := c.App.Scratch("switch.new")
	return errors.Join(os.WriteFile(staged, fmt.Appendf(nil, "%d %d", c.epoch, id), 0o644), os.Rename(staged, c.App.Scratch("switch.txt")))
}

func (c *checker) start(m *Mutant) error {
	if err := c.setSwitch(m); err != nil {
		return err
	}
	err := c.App.Start(c.ctx)
	c.loaded, c.tainted = m, err != nil
	return err
}

func (c *checker) passes(test *scenario.Scenario, m *Mutant) (bool, error) {
	if err := c.setSwitch(m); err != nil {
		return false, err
	}
	return c.worker.Passes(test.Name, c.App.URL, c.timeout)
}

// kills reports whether the test fails because of the mutant, and not because of what an earlier one left behind.
func (c *checker) kills(test *scenario.Scenario, m *Mutant) (bool, error) {
	if m.atLoad() {
		if c.loaded != m || c.tainted {
			if err := c.start(m); err != nil {
				m.Outcome = NotStarted
				return false, c.ctx.Err()
			}
		}
		passed, err := c.passes(test, m)
		return !passed && err == nil, err
	}
	for range 2 {
		fresh := c.loaded != nil || c.tainted
		if fresh {
			if err := c.start(nil); err != nil {
				return false, err
			}
			if passed, err := c.passes(test, nil); !passed {
				return false, err
			}
		}
		if passed, err := c.passes(test, m); passed || err != nil {
			return false, err
		}
		// The control: with the switch off, the same test must pass again.
		passed, err := c.passes(test, nil)
		if c.tainted = !passed; passed || fresh || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}
