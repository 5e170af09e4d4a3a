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
	return withEntries(ctx, options, func(w *workspace, entries []corpus.Entry) ([]Result, error) {
		var patterns []string
		for _, entry := range entries {
			patterns = append(patterns, entry.Package)
			for _, file := range entry.Files() {
				patterns = append(patterns, corpus.PackageOf(path.Dir(file)))
			}
		}
		slices.Sort(patterns)
		progress.Report(ctx, "compiling the unpatched packages")
		checker, err := w.unpatched.Checker(ctx, slices.Compact(patterns)...)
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
	})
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
