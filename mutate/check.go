package mutate

import (
	"context"
	"path"
	"slices"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// Check verifies that each selected entry still applies and compiles. It runs no test, so its best status is Applies.
func Check(ctx context.Context, options Options) (*Report, error) {
	return withEntries(ctx, options, func(w *workspace, entries []corpus.Entry) ([]Result, error) { return w.checkAll(ctx, entries) })
}

func (w *workspace) checkAll(ctx context.Context, entries []corpus.Entry) ([]Result, error) {
	progress.Report(ctx, "compiling the unpatched packages")
	checker, err := w.checker(ctx, packagesOf(entries))
	if err != nil {
		return nil, err
	}
	return w.each(ctx, entries, func(ctx context.Context, entry corpus.Entry) (*mutant, error) {
		m := w.apply(entry)
		if m.Status != "" {
			return m, nil
		}
		return m, w.check(ctx, m, checker)
	})
}

// packagesOf returns the directories of the entries' files and tests.
func packagesOf(entries []corpus.Entry) (patterns []string) {
	for _, entry := range entries {
		for _, file := range entry.Files() {
			patterns = append(patterns, corpus.PackageOf(path.Dir(file)))
		}
		patterns = append(patterns, entry.Package)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// checker type-checks patches of the packages, and switches in them.
func (w *workspace) checker(ctx context.Context, patterns []string) (*toolchain.Checker, error) {
	view, err := w.module.WithSwitches(nil)
	if err != nil {
		return nil, err
	}
	defer view.Close()
	return view.Checker(ctx, append([]string{w.module.SwitchPackage()}, patterns...)...)
}

func (w *workspace) check(ctx context.Context, m *mutant, checker *toolchain.Checker) error {
	suite, err := w.suite(ctx, m.Package)
	if err != nil {
		return err
	}
	if reason := whyNotDeclared(suite, m.entry); reason != "" {
		m.end(NoSuchTest, "%s", reason)
		return nil
	}
	if err := w.place(ctx, m, suite); m.Status != "" || err != nil {
		return err
	}
	m.Status = Applies
	if !m.changesAPI && checker.Accepts(m.files) {
		return nil
	}
	view, err := w.module.With(m.files)
	if err != nil {
		return err
	}
	defer view.Close()
	if err = view.Compile(ctx, true, m.Package); err == nil {
		return m.endIfNotBuilt(w.compileOutside(ctx, m, view, suite))
	}
	if output, failed := compileError(w.unpatched.Compile(ctx, true, m.Package)); failed {
		return errUnpatchedBuild(m.Package, output)
	}
	return m.endIfNotBuilt(err)
}
