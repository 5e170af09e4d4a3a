package mutate

import (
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
	baselineLimit = 10 * time.Minute // as go test
	timeoutFloor  = 10 * time.Second
	timeoutFactor = 5
	excerptLines  = 30
	excerptBytes  = 4000
)

// test is a go test or Ginkgo spec, or with no name all the tests of the package.
type test struct{ pkg, name string }

// redBaseline is the error for a named test that fails unpatched.
type redBaseline string

func (r redBaseline) Error() string { return string(r) }

// runBaselines runs each named test unpatched and alone, as it will run patched: a test that passes
// only after another would otherwise seem to catch every bug.
func (w *workspace) runBaselines(ctx context.Context, entries []corpus.Entry) error {
	return w.inParallel(ctx, entries, func(ctx context.Context, i int) error {
		progress.Report(ctx, "running unpatched: %s", entries[i].Expect)
		_, err := w.whyNoTest(ctx, entries[i])
		return err
	})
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
	outcome, err := w.baseline(ctx, test{entry.Package, entry.Expect})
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

func (w *workspace) baseline(ctx context.Context, t test) (toolchain.Outcome, error) {
	return w.baselines.get(t, func() (toolchain.Outcome, error) { return w.runUnpatched(ctx, t) })
}

func (w *workspace) runUnpatched(ctx context.Context, t test) (toolchain.Outcome, error) {
	binary, err := w.unpatchedBinary(ctx, t.pkg)
	if err != nil {
		return toolchain.Outcome{}, err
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
	return fmt.Errorf("the tests of package %s do not build with no patch applied; mend them first\n%s", pkg, output)
}

// runPatched runs a test for as long as its baseline suggests, and returns both outcomes.
func (w *workspace) runPatched(ctx context.Context, binary *toolchain.Binary, t test) (baseline, patched toolchain.Outcome, err error) {
	if baseline, err = w.baseline(ctx, t); err != nil {
		return baseline, patched, err
	}
	limit := w.options.Timeout
	if limit == 0 {
		limit = timeoutFloor + timeoutFactor*baseline.Duration
	}
	patched, err = w.runTest(ctx, binary, t, limit)
	return baseline, patched, err
}

// runTest lets one binary of a package run at a time. Tests are written to that rule, and two
// that met on a port or a file would fail for a reason other than the patch.
func (w *workspace) runTest(ctx context.Context, binary *toolchain.Binary, t test, limit time.Duration) (toolchain.Outcome, error) {
	turn, _ := w.turns.get(t.pkg, func() (*sync.Mutex, error) { return new(sync.Mutex), nil })
	turn.Lock()
	defer turn.Unlock()
	return binary.Run(ctx, t.name, limit)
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
