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
	suite *Suite
	view  *View
	path  string
}

// Build compiles and links the suite's tests. A compile error is a *Failure.
func (v *View) Build(ctx context.Context, suite *Suite) (*Binary, error) {
	dir, err := os.MkdirTemp(v.dir, "")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, filepath.Base(suite.Dir)+".test")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	args := []string{"test", "-c", "-vet=off", "-o", path}
	if !strings.Contains(v.goflags, "-ldflags") {
		args = append(args, "-ldflags=-s -w") // as go test does; linking is most of an entry's cost
	}
	if _, err := v.goCommand(ctx, append(args, suite.Pattern)...); err != nil {
		return nil, err
	}
	return &Binary{suite, v, path}, nil
}

// In returns the same binary, set up so that what its tests build comes from view.
func (b *Binary) In(view *View) *Binary { return &Binary{b.suite, view, b.path} }

// ginkgoFocusExit is how a passing suite ends when its source has a focused spec.
const ginkgoFocusExit = 197

var errTooSlow = errors.New("the test ran out of time")

// Run runs the named go test or Ginkgo spec, or everything if name is empty.
// After limit it ends the binary and whatever that started.
func (b *Binary) Run(ctx context.Context, name string, limit time.Duration) (Outcome, error) {
	report := b.path + ".ginkgo.json"
	_ = os.Remove(report)
	cmd := b.view.command(b.suite.Dir, b.path, b.suite.arguments(name, report)...)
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
	if name == "" || !b.suite.IsGoTest(name) {
		outcome.addSpecs(b.suite, name, report)
	} else if b.suite.RunsSpecs(name) {
		outcome.inheritExpiry(b.suite, name, report)
	}
	outcome.settle()
	return outcome, nil
}

func (s *Suite) arguments(name, report string) []string {
	// The limit is ours. The timer only keeps the runtime from turning a hang into a deadlock crash, which would seem a catch.
	args := []string{"-test.v=test2json", "-test.paniconexit0", "-test.timeout=24h"}
	if s.Ginkgo {
		// One seed, so that specs run in the same order with and without the patch.
		args = append(args, "-ginkgo.json-report="+report, "-ginkgo.seed=1", "-ginkgo.no-color")
	}
	switch {
	case name == "":
	case s.IsGoTest(name):
		parts := strings.Split(goTestName(name), "/")
		for i, part := range parts {
			parts[i] = "^" + regexp.QuoteMeta(part) + "$"
		}
		args = append(args, "-test.run="+strings.Join(parts, "/"))
	default:
		// Ginkgo matches the focus against the suite's description, a space and the spec's text.
		args = append(args, "-ginkgo.focus= "+regexp.QuoteMeta(name)+"$", "-ginkgo.v", "-ginkgo.silence-skips")
		if len(s.bootstraps) > 0 {
			args = append(args, "-test.run=^("+strings.Join(s.bootstraps, "|")+")$")
		}
	}
	return args
}

// goTestName spells a subtest as the testing package reports it.
func goTestName(name string) string { return strings.ReplaceAll(name, " ", "_") }
