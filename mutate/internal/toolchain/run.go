package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

// Binary is a suite's compiled tests.
type Binary struct {
	suite   *Suite
	view    *View
	path    string
	setting Setting
}

// Build compiles and links the suite's tests. A compile error is a *Failure.
func (v *View) Build(ctx context.Context, suite *Suite) (*Binary, error) {
	dir, err := os.MkdirTemp(v.dir, "")
	if err != nil {
		return nil, err
	}
	b := &Binary{suite: suite, view: v, path: filepath.Join(dir, filepath.Base(suite.Dir)+".test")}
	if runtime.GOOS == "windows" {
		b.path += ".exe"
	}
	args := []string{"test", "-c", "-vet=off", "-o", b.path}
	ldflags, given := v.module.flag("ldflags")
	if !given {
		ldflags = "-s -w" // as go test does; linking is most of an entry's cost
	}
	if v.switches {
		ldflags += " " + b.switchLinkFlag()
	}
	if _, err := v.goCommand(ctx, append(args, "-ldflags="+ldflags, suite.Pattern)...); err != nil {
		return nil, err
	}
	return b, nil
}

// In returns the same binary, set up so that what its tests build comes from view.
func (b *Binary) In(view *View) *Binary { return &Binary{b.suite, view, b.path, b.setting} }

// Suite returns the tests that the binary holds.
func (b *Binary) Suite() *Suite { return b.suite }

// Selection is what a run of a binary does.
type Selection struct {
	// Names are go tests and Ginkgo specs; none means all.
	Names []string
	// FailFast ends the run at the first failure.
	FailFast bool
	// ListSpecs reports Ginkgo's specs and runs none.
	ListSpecs bool
}

// ginkgoFocusExit is how a passing suite ends when its source has a focused spec.
const ginkgoFocusExit = 197

var errTooSlow = errors.New("the test ran out of time")

// Run runs tests. After limit it ends the binary and whatever that started.
// Two runs of one binary must not overlap.
func (b *Binary) Run(ctx context.Context, selection Selection, limit time.Duration) (Outcome, error) {
	report := b.path + ".ginkgo.json"
	_ = os.Remove(report)
	cmd := b.view.command(b.suite.Dir, b.path, b.suite.arguments(selection, report)...)
	if err := b.setSwitches(cmd); err != nil {
		return Outcome{}, err
	}
	cmd.Env = append(cmd.Env, "PATH="+filepath.Join(b.view.module.goroot, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	log := newTestLog()
	cmd.Stdout, cmd.Stderr = log, log

	timed, cancel := context.WithTimeoutCause(ctx, limit, errTooSlow)
	defer cancel()
	start := time.Now()
	err := procgroup.Run(timed, cmd)
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	outcome := log.outcome()
	outcome.Duration, outcome.Green = time.Since(start), err == nil
	var exit *exec.ExitError
	switch {
	case errors.Is(err, errTooSlow):
		outcome.CutShort = fmt.Sprintf("was still running after %s", limit.Round(100*time.Millisecond))
	case errors.As(err, &exit) && strings.HasPrefix(exit.Error(), "signal: killed"):
		outcome.CutShort = "was killed from outside, perhaps for using too much memory"
	case exit != nil && exit.ExitCode() == ginkgoFocusExit && b.suite.Ginkgo:
		outcome.Green = true
	case err != nil && exit == nil:
		return Outcome{}, fmt.Errorf("run the tests of %s: %w", b.suite.Pattern, err)
	}
	b.readTrace(&outcome)
	switch tests, specs := b.suite.divide(selection.Names); {
	case len(tests) == 0 || len(specs) > 0:
		outcome.addSpecs(b.suite, specs, report)
	case b.suite.RunsSpecs(tests[0]):
		outcome.inheritExpiry(b.suite, tests[0], report)
	}
	outcome.settle()
	return outcome, nil
}

func (s *Suite) divide(names []string) (tests, specs []string) {
	for _, name := range names {
		if s.IsGoTest(name) {
			tests = append(tests, name)
		} else {
			specs = append(specs, name)
		}
	}
	return tests, specs
}

func (s *Suite) arguments(selection Selection, report string) []string {
	// The limit is ours. The timer only keeps the runtime from turning a hang into a deadlock crash, which would seem a catch.
	args := []string{"-test.v=test2json", "-test.paniconexit0", "-test.timeout=24h", fmt.Sprintf("-test.failfast=%t", selection.FailFast)}
	if s.Ginkgo {
		// One seed, so that specs run in the same order with and without the patch.
		args = append(args, "-ginkgo.json-report="+report, "-ginkgo.seed=1", "-ginkgo.no-color",
			fmt.Sprintf("-ginkgo.fail-fast=%t", selection.FailFast), fmt.Sprintf("-ginkgo.dry-run=%t", selection.ListSpecs))
	}
	tests, specs := s.divide(selection.Names)
	for _, spec := range specs {
		// Ginkgo matches the focus against the suite's description, a space and the spec's text.
		args = append(args, "-ginkgo.focus= "+regexp.QuoteMeta(spec)+"$")
	}
	if len(specs) > 0 {
		args = append(args, "-ginkgo.v", "-ginkgo.silence-skips")
	}
	if len(specs) > 0 || selection.ListSpecs {
		if len(s.bootstraps) == 0 {
			return args
		}
		tests = append(tests, s.bootstraps...)
	}
	var patterns []string
	for _, name := range tests {
		parts := strings.Split(goTestName(name), "/")
		for i, part := range parts {
			parts[i] = "^" + regexp.QuoteMeta(part) + "$"
		}
		patterns = append(patterns, strings.Join(parts, "/"))
	}
	return append(args, "-test.run="+strings.Join(patterns, "|"))
}

// goTestName spells a subtest as the testing package reports it.
func goTestName(name string) string { return strings.ReplaceAll(name, " ", "_") }
