package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

const (
	baselineLimit   = 10 * time.Minute // as go test
	outOfOrderLimit = time.Minute      // for a spec that may be waiting on what an earlier one would have done
	timeoutFloor    = 10 * time.Second
	timeoutFactor   = 5
	excerptLines    = 30
	excerptBytes    = 4000
)

// test is a go test or Ginkgo spec, or with no name all the tests of the package.
type test struct {
	pkg, name string
	// inOrder runs the specs before it in its Ordered container too.
	inOrder bool
}

// testRun is a test in a binary that has no bug turned on.
type testRun struct {
	binary *toolchain.Binary
	test
}

// builds is a package's tests without a bug, and with it.
type builds struct{ unpatched, patched *toolchain.Binary }

// redBaseline is the error for tests that fail, or do not build, unpatched.
type redBaseline string

func (r redBaseline) Error() string { return string(r) }

// runBaselines runs each named test unpatched and alone, as it will run patched: a test that passes
// only after another would otherwise seem to catch every bug.
func (w *workspace) runBaselines(ctx context.Context, shared *sharedBuild, entries []corpus.Entry) error {
	return w.inParallel(ctx, entries, func(ctx context.Context, i int) error {
		progress.Report(ctx, "running unpatched: %s", entries[i].Expect)
		if binary, err := shared.binaryFor(ctx, entries[i]); binary != nil || err != nil {
			return err
		}
		_, err := w.whyNoTest(ctx, entries[i])
		return err
	})
}

// ways returns how to run the entry's test: alone, and for a spec of an Ordered container then after those before it.
func (w *workspace) ways(ctx context.Context, binary *toolchain.Binary, entry corpus.Entry) ([]test, error) {
	alone := test{pkg: entry.Package, name: entry.Expect}
	earlier, err := w.earlierSpecs(ctx, binary, alone)
	if len(earlier) == 0 {
		return []test{alone}, err
	}
	return []test{alone, {pkg: entry.Package, name: entry.Expect, inOrder: true}}, nil
}

func (w *workspace) earlierSpecs(ctx context.Context, binary *toolchain.Binary, t test) ([]string, error) {
	if suite := binary.Suite(); t.name == "" || !suite.Ginkgo || suite.IsGoTest(t.name) {
		return nil, nil
	}
	specs, err := w.specs.get(t.pkg, func() (toolchain.Specs, error) {
		outcome, err := w.runInTurn(ctx, binary, toolchain.Selection{ListSpecs: true}, baselineLimit)
		return outcome.Specs, err
	})
	return specs.Earlier(t.name), err
}

// bestBaseline returns the first run of the entry's test that passes, or else the last.
func (w *workspace) bestBaseline(ctx context.Context, binary *toolchain.Binary, entry corpus.Entry) (outcome toolchain.Outcome, err error) {
	ways, err := w.ways(ctx, binary, entry)
	for _, way := range ways {
		if err == nil && !passed(outcome, entry.Expect) {
			outcome, err = w.baseline(ctx, binary, way)
		}
	}
	return outcome, err
}

func passed(outcome toolchain.Outcome, name string) bool {
	return outcome.Green && outcome.CutShort == "" && outcome.State(name) == toolchain.Passed
}

// whyNoTest returns "" if the entry's test passes unpatched, a reason if it does not run, and an error if it is red.
func (w *workspace) whyNoTest(ctx context.Context, entry corpus.Entry) (string, error) {
	suite, err := w.suite(ctx, entry.Package)
	if err != nil {
		return "", err
	}
	if reason := whyNotDeclared(suite, entry); reason != "" {
		return reason, nil
	}
	binary, err := w.unpatchedBinary(ctx, entry.Package)
	if err != nil {
		return "", err
	}
	outcome, err := w.bestBaseline(ctx, binary, entry)
	if err != nil {
		return "", err
	}
	switch state := outcome.State(entry.Expect); {
	case outcome.CutShort != "":
		return "", redBaseline(fmt.Sprintf("%q in package %s %s with no patch applied; mend it first", entry.Expect, entry.Package, outcome.CutShort))
	case state == toolchain.Failed, state == toolchain.Expired, !outcome.Green:
		return "", redBaseline(fmt.Sprintf("%q in package %s fails when run alone with no patch applied, so it can show nothing about %s; mend it first\n%s",
			entry.Expect, entry.Package, entry.ID, excerpt(outcome.Message(entry.Expect))))
	case state == toolchain.Absent:
		return fmt.Sprintf("package %s has no test or spec called %q", entry.Package, entry.Expect), nil
	case state == toolchain.Skipped:
		return fmt.Sprintf("%q is skipped or pending", entry.Expect), nil
	}
	return "", nil
}

func whyNotDeclared(suite *toolchain.Suite, entry corpus.Entry) string {
	switch {
	case !suite.HasTests():
		return fmt.Sprintf("package %s has no tests, or is not there", entry.Package)
	case !suite.MayHave(entry.Expect):
		return fmt.Sprintf("package %s has no test called %q", entry.Package, entry.Expect)
	}
	return ""
}

func (w *workspace) baseline(ctx context.Context, binary *toolchain.Binary, t test) (toolchain.Outcome, error) {
	return w.baselines.get(testRun{binary, t}, func() (toolchain.Outcome, error) { return w.runUnpatched(ctx, binary, t) })
}

func (w *workspace) runUnpatched(ctx context.Context, binary *toolchain.Binary, t test) (toolchain.Outcome, error) {
	earlier, err := w.earlierSpecs(ctx, binary, t)
	if err != nil {
		return toolchain.Outcome{}, err
	}
	if len(earlier) > 0 && !t.inOrder {
		return w.runTest(ctx, binary, t, outOfOrderLimit)
	}
	return w.runTest(ctx, binary, t, max(baselineLimit, w.options.Timeout))
}

func (w *workspace) unpatchedBinary(ctx context.Context, pkg string) (*toolchain.Binary, error) {
	return w.binaries.get(pkg, func() (*toolchain.Binary, error) {
		suite, err := w.suite(ctx, pkg)
		if err != nil {
			return nil, err
		}
		binary, err := w.unpatched.Build(ctx, suite)
		if output, failed := compileError(err); failed {
			err = errUnpatchedBuild(pkg, output)
		}
		return binary, err
	})
}

func errUnpatchedBuild(pkg, output string) error {
	return redBaseline(fmt.Sprintf("the tests of package %s do not build with no patch applied; mend them first\n%s", pkg, output))
}

// runPatched runs a test for as long as its baseline suggests, and returns both outcomes.
func (w *workspace) runPatched(ctx context.Context, b builds, t test) (baseline, patched toolchain.Outcome, err error) {
	if baseline, err = w.baseline(ctx, b.unpatched, t); err != nil {
		return baseline, patched, err
	}
	patched, err = w.runTest(ctx, b.patched, t, w.limitAfter(baseline.Duration))
	return baseline, patched, err
}

// limitAfter is the time allowed to a patched run, from that of the unpatched one.
func (w *workspace) limitAfter(unpatched time.Duration) time.Duration {
	return cmp.Or(w.options.Timeout, timeoutFloor+timeoutFactor*unpatched)
}

func (w *workspace) runTest(ctx context.Context, binary *toolchain.Binary, t test, limit time.Duration) (outcome toolchain.Outcome, err error) {
	var names []string
	if t.inOrder {
		if names, err = w.earlierSpecs(ctx, binary, t); err != nil {
			return outcome, err
		}
	}
	if t.name != "" {
		names = append(names, t.name)
	}
	return w.runInTurn(ctx, binary, toolchain.Selection{Names: names}, limit)
}

// runInTurn lets one binary of a package run at a time. Tests are written to that rule, and two
// that met on a port or a file would fail for a reason other than the patch.
func (w *workspace) runInTurn(ctx context.Context, binary *toolchain.Binary, selection toolchain.Selection, limit time.Duration) (toolchain.Outcome, error) {
	turn, _ := w.turns.get(binary.Suite().Dir, func() (*sync.Mutex, error) { return new(sync.Mutex), nil })
	turn.Lock()
	defer turn.Unlock()
	return binary.Run(ctx, selection, limit)
}

func compileError(err error) (output string, failed bool) {
	var failure *toolchain.Failure
	if errors.As(err, &failure) {
		return excerpt(failure.Output), true
	}
	return "", false
}

// excerpt keeps the start of a program's output, without control characters: it may go into an error.
func excerpt(output string) string {
	lines := strings.SplitN(output, "\n", excerptLines+1)
	kept := strings.Join(lines[:min(len(lines), excerptLines)], "\n")
	if kept = kept[:min(len(kept), excerptBytes)]; len(kept) < len(output) {
		kept += "\n..."
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, kept)
}
