package mutate

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// wholeBinary stands in for a test when the binary fails outside any, as in init or TestMain.
const wholeBinary = "[the test binary, outside any test]"

// confirmTries is more than one because a bug that is a race need not show on every run.
const confirmTries = 3

// measure puts one bug back and sees what notices. With no Expect it runs the whole package.
func (w *workspace) measure(ctx context.Context, entry corpus.Entry) (*mutant, error) {
	m := w.apply(entry)
	if m.Status != "" {
		return m, nil
	}
	suite, err := w.suite(ctx, entry.Package)
	if err != nil {
		return nil, err
	}
	if entry.Expect != "" {
		if reason, err := w.whyNoTest(ctx, entry); reason != "" || err != nil {
			m.end(NoSuchTest, "%s", reason)
			return m, err
		}
	}
	if err := w.place(ctx, m, suite); m.Status != "" || err != nil {
		return m, err
	}
	err = w.buildAndRun(ctx, m, suite)
	if err == nil && (m.Status == Survived && !w.namedOnly || len(m.files) > 1 && len(m.CaughtBy) > 0) {
		err = w.confirmReach(ctx, m)
	}
	return m, err
}

func (w *workspace) buildAndRun(ctx context.Context, m *mutant, suite *toolchain.Suite) error {
	view, err := w.module.With(m.files)
	if err != nil {
		return err
	}
	defer view.Close()
	binary, err := view.Build(ctx, suite)
	if err == nil {
		err = w.compileOutside(ctx, m, view, suite)
	}
	if err != nil {
		return m.endIfNotBuilt(err)
	}
	unpatched, err := w.unpatchedBinary(ctx, m.Package)
	if err != nil {
		return err
	}
	b := builds{unpatched, binary}
	if m.Expect != "" {
		if err := w.runNamed(ctx, m, b); m.Status != "" || err != nil {
			return err
		}
	}
	if w.namedOnly {
		m.end(Survived, "%q does not fail with the bug put back", m.Expect)
		return nil
	}
	baseline, rest, err := w.runPatched(ctx, b, test{pkg: m.Package})
	if err == nil {
		m.judgeRest(baseline, rest)
	}
	return err
}

// runNamed leaves the status open if the named test does not fail in any way that it passes in unpatched.
func (w *workspace) runNamed(ctx context.Context, m *mutant, b builds) error {
	ways, err := w.ways(ctx, b.unpatched, m.entry)
	if err != nil {
		return err
	}
	for _, named := range ways {
		baseline, err := w.baseline(ctx, b.unpatched, named)
		if err != nil {
			return err
		}
		if !passed(baseline, m.Expect) {
			continue
		}
		_, outcome, err := w.runPatched(ctx, b, named)
		if err != nil {
			return err
		}
		m.judgeNamed(outcome)
		if m.Status == Caught {
			m.caughtAs = named
			return w.confirmCatch(ctx, m, b, named)
		}
		if m.Status != "" {
			break
		}
	}
	return nil
}

// confirmCatch makes the mutant Flaky unless its test fails a second time, and then passes without the patch.
// Otherwise a test that fails by chance, or on what an earlier run left behind, would seem to catch any bug.
func (w *workspace) confirmCatch(ctx context.Context, m *mutant, b builds, named test) error {
	failedAgain := false
	for try := 0; try < confirmTries && !failedAgain; try++ {
		_, outcome, err := w.runPatched(ctx, b, named)
		if err != nil {
			return err
		}
		failedAgain = outcome.State(m.Expect) == toolchain.Failed
	}
	if !failedAgain {
		m.end(Flaky, "%q failed with the bug put back, but not in %d more runs", m.Expect, confirmTries)
		m.CaughtBy = nil
		return nil
	}
	after, err := w.runUnpatched(ctx, b.unpatched, named)
	if err == nil && after.State(m.Expect) != toolchain.Passed {
		m.end(Flaky, "%q failed with the bug put back, but then did not pass without it", m.Expect)
		m.CaughtBy, m.Output = nil, excerpt(after.Message(m.Expect))
	}
	return err
}

// judgeNamed leaves the status open if the named test did not fail.
func (m *mutant) judgeNamed(outcome toolchain.Outcome) {
	switch state := outcome.State(m.Expect); {
	case outcome.CutShort != "":
		m.end(TimedOut, "%q %s", m.Expect, outcome.CutShort)
	case state == toolchain.Expired:
		m.end(TimedOut, "%q ran into a time limit of its own", m.Expect)
	case state == toolchain.Failed:
		m.Status, m.CaughtBy = Caught, []string{m.Expect}
	default:
		return
	}
	m.Output = excerpt(outcome.Message(m.Expect))
}

func (m *mutant) judgeRest(baseline, patched toolchain.Outcome) {
	m.CaughtBy = newFailures(baseline, patched)
	switch {
	case len(m.CaughtBy) > 0:
		m.end(WrongTest, "%q did not fail when run alone, but the package's tests did", m.Expect)
		m.Output = excerpt(patched.Message(m.CaughtBy[0]))
	case patched.CutShort != "":
		m.end(TimedOut, "no test failed, and the run of all of package %s %s", m.Package, patched.CutShort)
	case patched.AnyExpired() && !baseline.AnyExpired():
		m.end(TimedOut, "no test failed, and a spec of package %s ran into a time limit of its own", m.Package)
	case patched.State(m.Expect) == toolchain.Skipped:
		m.end(Survived, "with the bug put back %q skips itself, and no test of package %s fails", m.Expect, m.Package)
	case !baseline.Green:
		m.end(Survived, "no test of package %s fails that did not fail without the bug", m.Package)
	default:
		m.end(Survived, "every test of package %s passes with the bug put back", m.Package)
	}
}

// newFailures leaves out tests that are red without the patch too.
func newFailures(baseline, patched toolchain.Outcome) []string {
	failures := slices.DeleteFunc(patched.Failures(), func(name string) bool {
		return baseline.State(name) != toolchain.Passed && !baseline.Green
	})
	if len(failures) == 0 && baseline.Green && !patched.Green && patched.CutShort == "" && !patched.AnyExpired() {
		return []string{wholeBinary}
	}
	return failures
}

// confirmReach breaks each patched package that is outside the test binary, in turn.
// If the tests do not notice even that, they never build it.
func (w *workspace) confirmReach(ctx context.Context, m *mutant) error {
	for _, outside := range m.outside {
		reached, err := w.reaches(ctx, m, outside)
		if err != nil {
			return err
		}
		if !reached {
			m.end(NotApplied, "the tests of package %s neither import nor build %s", m.Package, outside.ImportPath)
			m.CaughtBy, m.Output = nil, ""
			break
		}
	}
	return nil
}

func (w *workspace) reaches(ctx context.Context, m *mutant, p *toolchain.Package) (bool, error) {
	path := filepath.Join(p.Dir, slices.Concat(p.GoFiles, p.CgoFiles)[0])
	source, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	view, err := w.module.With(map[string][]byte{w.module.Rel(path): append(source, "\nvar _ int = `broken on purpose`\n"...)})
	if err != nil {
		return false, err
	}
	defer view.Close()
	binary, err := w.unpatchedBinary(ctx, m.Package)
	if err != nil {
		return false, err
	}
	t := test{pkg: m.Package}
	if m.Status == Caught {
		t = m.caughtAs
	}
	baseline, broken, err := w.runPatched(ctx, builds{binary, binary.In(view)}, t)
	return len(newFailures(baseline, broken)) > 0 || broken.CutShort != "", err
}
