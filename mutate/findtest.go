package mutate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// maxCandidates is how many tests of a package Record tries alone.
const maxCandidates = 5

// findTest returns the first mutant that is Caught, or else the most telling one.
func (w *workspace) findTest(ctx context.Context, f *fix, entry corpus.Entry) (*mutant, error) {
	best := w.apply(entry)
	if best.Status != "" {
		return best, nil
	}
	if f.known != nil {
		if err := f.known(best); err != nil {
			return nil, err
		}
	}
	packages, err := w.testPackages(ctx, f, best)
	if err != nil {
		return nil, err
	}
	best.end(Survived, "no package with tests is built from the patched code")
	for i, pkg := range packages {
		entry.Package = pkg
		m, err := w.findTestIn(ctx, f, entry)
		if err != nil {
			return nil, err
		}
		if m.Status == Caught || m.Status == NotBuilt {
			return m, nil
		}
		if i == 0 || m.Status.IsFinding() && !best.Status.IsFinding() {
			best = m
		}
	}
	return best, nil
}

// testPackages lists where to look: where the fix touched tests, where it touched code, and then what imports that.
func (w *workspace) testPackages(ctx context.Context, f *fix, m *mutant) ([]string, error) {
	if m.entry.Package != "" {
		return []string{m.entry.Package}, nil
	}
	var related []toolchain.Package
	for _, file := range m.entry.Files() {
		if owner, err := w.owner(ctx, file); err != nil {
			return nil, err
		} else if owner != nil {
			related = append(related, *owner)
		}
	}
	importers, err := w.dependents(ctx, m, func(toolchain.Package) bool { return true })
	if err != nil {
		return nil, err
	}
	patterns := slices.Clone(f.testPackages)
	for _, p := range append(related, importers...) {
		if pattern := w.pattern(p); p.HasTests() && !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return filter(patterns, func(pattern string) bool {
		suite, err := w.suite(ctx, pattern)
		return err == nil && suite.HasTests()
	}), nil
}

func (w *workspace) findTestIn(ctx context.Context, f *fix, entry corpus.Entry) (*mutant, error) {
	progress.Report(ctx, "looking for a test in %s that catches the bug", entry.Package)
	entry, err := w.asStored(entry)
	if err != nil {
		return nil, err
	}
	suite, err := w.suite(ctx, entry.Package)
	if err != nil {
		return nil, err
	}
	whole, err := w.measure(ctx, entry)
	if err != nil || entry.Expect != "" || whole.Status != WrongTest && whole.Status != TimedOut {
		return whole, err
	}
	for _, entry.Expect = range f.rank(suite, whole.CaughtBy) {
		progress.Report(ctx, "trying %s alone", entry.Expect)
		m, err := w.measure(ctx, entry)
		if _, red := errors.AsType[redBaseline](err); !red && (err != nil || m.Status == Caught) {
			return m, err
		}
	}
	if whole.Status == WrongTest {
		whole.Reason = "tests fail with the bug put back, but none that passes alone without it and fails alone with it"
	}
	return whole, nil
}

// rank orders the tests to try alone: those that the fix touched come first. One that did not fail
// with the rest is still worth a try, since a panic or a hang may have ended the run before it.
func (f *fix) rank(suite *toolchain.Suite, failed []string) (names []string) {
	var touched, failing []string
	for _, t := range f.tests {
		if t.pkg == suite.Pattern && suite.IsGoTest(t.name) && !suite.RunsSpecs(t.name) {
			touched = append(touched, t.name)
		}
	}
	for _, name := range failed {
		if suite.IsGoTest(name) {
			name, _, _ = strings.Cut(name, "/") // a subtest's name is often a number that moves
		} else if f.mentions(name) {
			touched = append(touched, name)
		}
		failing = append(failing, name)
	}
	both := filter(touched, func(name string) bool { return slices.Contains(failing, name) })
	for _, name := range slices.Concat(both, failing, touched) {
		if !slices.Contains(names, name) && name != wholeBinary && len(names) < maxCandidates {
			names = append(names, name)
		}
	}
	return names
}

// mentions reports whether the fix added a string that a Ginkgo spec's full text ends with.
func (f *fix) mentions(spec string) bool {
	for found := true; found; _, spec, found = strings.Cut(spec, " ") {
		if strings.Contains(f.testLines, `"`+spec+`"`) {
			return true
		}
	}
	return false
}
