package mutate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// A mutant's loops may turn loopFloor times, plus loopFactor times as often as the original's.
// That ends most endless loops long before the time limit would.
const (
	loopFloor  = 250_000
	loopFactor = 200
)

// generation judges generated mutants.
type generation struct {
	w        *workspace
	shared   *sharedBuild
	switches int // is above every switch's number
	testers  []toolchain.Package
	// someTests is set if the user left other packages out of testers.
	someTests bool

	suites   memo[string, []string]
	surveys  memo[string, *survey]
	coverage memo[string, []batch]
}

// judge tries one package's tests after another, until one notices the mutant.
func (g *generation) judge(ctx context.Context, m *mutant) error {
	packages, err := g.suitesFor(m.Package)
	if err != nil {
		return err
	}
	for _, pkg := range packages {
		if err := g.judgeIn(ctx, m, pkg); err != nil {
			return err
		}
		if m.Status != "" {
			m.Package = pkg
			return nil
		}
	}
	switch {
	case m.Reached:
		m.end(Survived, "%s ran with the mutant, and none failed", display.Count(m.Tests, "test"))
	case g.someTests:
		m.end(Survived, "no test of the packages in --tests reaches this code")
	default:
		m.end(Survived, "no test reaches this code")
	}
	return nil
}

func (g *generation) judgeIn(ctx context.Context, m *mutant, pkg string) error {
	s, err := g.survey(ctx, pkg)
	if s == nil || err != nil {
		return err
	}
	number := g.shared.numbers[m.ID]
	if number == 0 || s.switched == nil {
		return g.judgeAlone(ctx, m, pkg)
	}
	if !s.whole.reached[number] {
		return nil
	}
	tests, err := g.eachTest(ctx, pkg, s)
	if err != nil {
		return err
	}
	for _, b := range batches(tests, s.whole, number) {
		setting := toolchain.Setting{Active: number}
		if g.w.options.Timeout == 0 {
			setting.LoopLimit = loopFloor + loopFactor*b.loops
		}
		if err := g.try(ctx, m, builds{s.switched, s.switched.Set(setting)}, b, tests); m.Status != "" || err != nil {
			return err
		}
	}
	return nil
}

// judgeAlone builds a mutant that has no switch, and so is not known to be reached by any test, and runs them all.
func (g *generation) judgeAlone(ctx context.Context, m *mutant, pkg string) error {
	unpatched, whole, err := g.plainBaseline(ctx, pkg)
	if err != nil {
		return err
	}
	source, err := g.w.mutatedSource(ctx, m)
	if err != nil {
		return err
	}
	view, err := g.w.module.With(map[string][]byte{m.File: source})
	if err != nil {
		return err
	}
	defer view.Close()
	patched, err := view.Build(ctx, unpatched.Suite())
	if err != nil {
		return m.endIfNotBuilt(err)
	}
	return g.try(ctx, m, builds{unpatched, patched}, whole, nil)
}

// try leaves the status open if all the batch's tests pass.
func (g *generation) try(ctx context.Context, m *mutant, b builds, tried batch, tests []batch) error {
	m.Reached, m.Tests = true, m.Tests+tried.count
	outcome, err := g.run(ctx, b.patched, tried)
	switch {
	case err != nil:
		return err
	case failed(outcome):
		return g.confirm(ctx, m, b, outcome, tried, tests)
	case outcome.CutShort != "":
		m.end(TimedOut, "the run %s", outcome.CutShort)
	case outcome.AnyExpired():
		m.end(TimedOut, "a spec ran into a time limit of its own")
	}
	return nil
}

// failed counts a crash outside any test, as in init or TestMain, but no time limit.
func failed(outcome toolchain.Outcome) bool {
	return len(outcome.Failures()) > 0 || !outcome.Green && outcome.CutShort == "" && !outcome.AnyExpired()
}

// confirm makes the mutant Caught if tests fail a second time, and then pass without it, as an entry's must.
// It first tries the test that failed alone, which is quickest.
func (g *generation) confirm(ctx context.Context, m *mutant, b builds, first toolchain.Outcome, tried batch, tests []batch) error {
	m.Expect = cmp.Or(append(first.Failures(), wholeBinary)...)
	attempts := slices.Repeat([]batch{tried}, confirmTries)
	if i := slices.IndexFunc(tests, func(t batch) bool { return t.isOf(m.Expect) && !t.needsOthers }); i >= 0 {
		attempts[0] = tests[i]
	}
	for _, attempt := range attempts {
		again, err := g.run(ctx, b.patched, attempt)
		if err != nil {
			return err
		}
		if !failed(again) {
			continue
		}
		after, err := g.run(ctx, b.unpatched, attempt)
		if after.Green && !failed(after) {
			m.Status, m.CaughtBy = Caught, []string{m.Expect}
		} else {
			m.end(Flaky, "%q failed with the mutant, but then did not pass without it", m.Expect)
			m.Output = excerpt(after.Message(m.Expect))
		}
		return err
	}
	m.end(Flaky, "%q failed with the mutant, but not in %d more runs", m.Expect, confirmTries)
	m.Output = excerpt(first.Message(m.Expect))
	return nil
}

func (g *generation) run(ctx context.Context, binary *toolchain.Binary, b batch) (toolchain.Outcome, error) {
	return g.w.runInTurn(ctx, binary, toolchain.Selection{Names: b.names, FailFast: true}, g.w.limitAfter(b.duration))
}

// batch is tests that run in one process, and what they do with no mutant.
type batch struct {
	names    []string // none means all of the package
	count    int
	duration time.Duration
	loops    int
	reached  map[int]bool
	// needsOthers is set for a test that does not pass alone.
	needsOthers bool
}

func (b batch) isOf(name string) bool {
	own := b.names[len(b.names)-1]
	return name == own || strings.HasPrefix(name, own+"/")
}

const (
	firstBatchTime = 200 * time.Millisecond
	maxBatchNames  = 100 // keeps the command line short
)

// batches groups the tests that reach a switch, the quickest first, so that a slow one runs only if no quick one fails.
// Where some test needs others, or none reaches the switch alone, the whole package comes last.
func batches(tests []batch, whole batch, number int) (all []batch) {
	reaching := filter(tests, func(t batch) bool { return t.reached[number] && !t.needsOthers })
	slices.SortStableFunc(reaching, func(a, b batch) int { return cmp.Compare(a.duration, b.duration) })
	for _, t := range reaching {
		if len(all) == 0 || len(all[len(all)-1].names) >= maxBatchNames || t.duration > firstBatchTime<<min(len(all)-1, 16) {
			all = append(all, batch{})
		}
		last := &all[len(all)-1]
		last.names, last.count = append(last.names, t.names...), last.count+1
		last.duration, last.loops = last.duration+t.duration, last.loops+t.loops
	}
	if len(all) == 0 || slices.ContainsFunc(tests, func(t batch) bool { return t.needsOthers }) {
		whole.count -= len(reaching)
		all = append(all, whole)
	}
	return all
}

func errRedSuite(pkg string, outcome toolchain.Outcome) error {
	what := cmp.Or(outcome.CutShort, "fails")
	name := cmp.Or(append(outcome.Failures(), "")...)
	return fmt.Errorf("the run of the tests of package %s %s with no mutant, so they can show nothing; mend them first, or leave them out with --tests\n%s",
		pkg, what, excerpt(strings.TrimSpace(name+"\n"+outcome.Message(name))))
}
