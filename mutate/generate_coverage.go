package mutate

import (
	"context"
	"slices"
	"time"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// survey is what one run of all a package's tests showed, with no mutant on.
type survey struct {
	// switched is nil if the tests notice the switches themselves, say by counting allocations.
	switched *toolchain.Binary
	whole    batch
	outcome  toolchain.Outcome
}

// survey returns nil for a package with no tests, and an error if they fail.
func (g *generation) survey(ctx context.Context, pkg string) (*survey, error) {
	return g.surveys.get(pkg, func() (*survey, error) {
		progress.Report(ctx, "running the tests of %s with no mutant", pkg)
		if suite, err := g.w.suite(ctx, pkg); err != nil || !suite.HasTests() {
			return nil, err
		}
		binary, err := g.shared.binary(ctx, pkg)
		if binary == nil {
			return &survey{}, err
		}
		whole, outcome, err := g.trace(ctx, binary, nil, max(baselineLimit, g.w.options.Timeout))
		if !outcome.Green {
			return &survey{}, err
		}
		whole.count = len(testsOf(binary.Suite(), outcome))
		return &survey{binary, whole, outcome}, err
	})
}

func (g *generation) plainBaseline(ctx context.Context, pkg string) (*toolchain.Binary, batch, error) {
	binary, err := g.w.unpatchedBinary(ctx, pkg)
	if err != nil {
		return nil, batch{}, err
	}
	outcome, err := g.w.baseline(ctx, binary, test{pkg: pkg})
	if err == nil && !outcome.Green {
		err = errRedSuite(pkg, outcome)
	}
	return binary, batch{count: len(testsOf(binary.Suite(), outcome)), duration: outcome.Duration}, err
}

func (g *generation) trace(ctx context.Context, binary *toolchain.Binary, names []string, limit time.Duration) (batch, toolchain.Outcome, error) {
	outcome, err := g.w.runInTurn(ctx, binary.Set(toolchain.Setting{TraceBelow: g.switches}), toolchain.Selection{Names: names}, limit)
	traced := batch{names: names, count: 1, duration: outcome.Duration, loops: outcome.Loops, reached: map[int]bool{}}
	for _, number := range outcome.Reached {
		traced.reached[number] = true
	}
	return traced, outcome, err
}

// eachTest runs every test in a process of its own, so that what runs only once, such as init, counts for each.
func (g *generation) eachTest(ctx context.Context, pkg string, s *survey) ([]batch, error) {
	return g.coverage.get(pkg, func() (tests []batch, _ error) {
		for _, name := range testsOf(s.switched.Suite(), s.outcome) {
			progress.Report(ctx, "finding what %s reaches", name)
			traced, outcome, err := g.trace(ctx, s.switched, append(s.outcome.Specs.Earlier(name), name), timeoutFloor+timeoutFactor*s.whole.duration)
			if err != nil {
				return nil, err
			}
			traced.needsOthers = !passed(outcome, name)
			tests = append(tests, traced)
		}
		return tests, nil
	})
}

// testsOf returns the go tests and the specs that passed.
func testsOf(suite *toolchain.Suite, outcome toolchain.Outcome) []string {
	names := filter(suite.Tests, func(name string) bool { return outcome.State(name) == toolchain.Passed })
	if !slices.ContainsFunc(suite.Tests, suite.RunsSpecs) {
		return names
	}
	for _, spec := range outcome.Specs {
		if outcome.State(spec.Name) == toolchain.Passed && !slices.Contains(names, spec.Name) {
			names = append(names, spec.Name)
		}
	}
	return names
}
