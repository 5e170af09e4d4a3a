package mutate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// Generation says which code Generate mutates, and which tests judge it. The zero value is the whole module.
type Generation struct {
	// Packages are patterns such as ./cart/..., or Go files, from Options.Dir.
	Packages []string
	// Tests are patterns for the only packages whose tests may run. By default all that can reach a mutant may.
	Tests []string
	// Tags are build tags.
	Tags []string
	// TimeoutsOK lets a run pass although some mutants made a test hang.
	TimeoutsOK bool
}

// Generate makes small changes to functions, one at a time, and runs the tests that reach each. It uses no corpus.
// Options.Changed keeps only the mutants on changed lines. It returns an error if the tests fail with no mutant.
func Generate(ctx context.Context, options Options, wanted Generation) (*Report, error) {
	start := time.Now()
	w, err := openTagged(ctx, options, wanted.Tags)
	if err != nil {
		return nil, err
	}
	defer w.close()
	packages, keep, err := w.scope(ctx, wanted.Packages)
	if err != nil {
		return nil, err
	}
	g := &generation{w: w, someTests: len(wanted.Tests) > 0}
	if g.testers, err = w.testers(ctx, wanted.Tests); err != nil {
		return nil, err
	}
	mutants, checker, err := w.generate(ctx, packages, keep)
	if err != nil {
		return nil, err
	}
	progress.Report(ctx, "putting %d mutants behind switches", len(mutants))
	if g.shared, err = w.buildTogether(checker, mutants); err != nil {
		return nil, err
	}
	g.switches = len(mutants) + 1
	mutants = filter(mutants, func(m *mutant) bool { return g.shared.numbers[m.ID] > 0 || w.compilesAlone(ctx, checker, m) })
	if len(mutants) == 0 && options.Changed == "" {
		return nil, errors.New("there is nothing to mutate: no function there has a comparison, a sum, a call or a result, outside tests and generated files")
	}
	results, err := g.judgeShard(ctx, mutants)
	if err != nil {
		return nil, err
	}
	var ids []string
	var entries []corpus.Entry
	for _, m := range mutants {
		ids, entries = append(ids, m.ID), append(entries, m.entry)
	}
	report := w.report(ctx, start, results, corpus.Digest(entries))
	report.Generated, report.TimeoutsOK = true, wanted.TimeoutsOK
	report.decide(ids, options.PartialOK && (len(results) > 0 || options.Changed != ""))
	return report, nil
}

func (g *generation) judgeShard(ctx context.Context, mutants []*mutant) ([]Result, error) {
	part, err := shard.Parse(g.w.options.Shard)
	if err != nil {
		return nil, err
	}
	var entries []corpus.Entry
	byID := map[string]*mutant{}
	for i, m := range mutants {
		if part.Takes(uint64(i)) {
			entries, byID[m.ID] = append(entries, m.entry), m
		}
	}
	return g.w.each(ctx, entries, func(ctx context.Context, entry corpus.Entry) (*mutant, error) {
		return byID[entry.ID], g.judge(ctx, byID[entry.ID])
	})
}

// compilesAlone gives the mutant its file, for a build of its own.
func (w *workspace) compilesAlone(ctx context.Context, checker *toolchain.Checker, m *mutant) bool {
	source, err := w.mutatedSource(ctx, m)
	if err != nil {
		return false
	}
	m.files = map[string][]byte{m.File: source}
	if owner, _ := w.owner(ctx, m.File); owner == nil || len(owner.CgoFiles) == 0 {
		return checker.Accepts(m.files)
	}
	view, err := w.module.With(m.files)
	if err != nil {
		return false
	}
	defer view.Close()
	return view.Compile(ctx, false, m.Package) == nil
}

func (w *workspace) mutatedSource(ctx context.Context, m *mutant) ([]byte, error) {
	return patch.Rewrite(w.version(ctx, "", m.File), m.edits[m.File], w.index.For(w.module.Abs(m.File)))
}

// testers returns the packages whose tests may judge a mutant.
func (w *workspace) testers(ctx context.Context, patterns []string) ([]toolchain.Package, error) {
	all, err := w.packages()
	if len(patterns) == 0 || err != nil {
		return filter(all, toolchain.Package.HasTests), err
	}
	named, err := w.matching(ctx, patterns)
	if named = filter(named, toolchain.Package.HasTests); len(named) == 0 && err == nil {
		err = wording.Errorf("no package that %v names has tests: %q", wording.Setting("tests"), patterns)
	}
	return named, err
}

// suitesFor returns the packages whose tests can reach code in pkg: itself, those that import it,
// and then, if it is part of a program, those that may build one.
func (g *generation) suitesFor(pkg string) ([]string, error) {
	return g.suites.get(pkg, func() (patterns []string, _ error) {
		all, err := g.w.packages()
		own := filter(all, func(p toolchain.Package) bool { return g.w.pattern(p) == pkg })
		near := own
		if len(own) > 0 {
			near = slices.Concat(own, importers(all, []string{own[0].ImportPath}))
		}
		if slices.ContainsFunc(near, func(p toolchain.Package) bool { return p.Name == "main" }) {
			near = slices.Concat(near, filter(all, toolchain.Package.StartsProgramsItself))
		}
		// A package outside ./..., such as one in testdata, has only its own tests.
		if len(own) == 0 {
			return []string{pkg}, err
		}
		for _, p := range near {
			allowed := slices.ContainsFunc(g.testers, func(tester toolchain.Package) bool { return tester.Dir == p.Dir })
			if allowed && !slices.Contains(patterns, g.w.pattern(p)) {
				patterns = append(patterns, g.w.pattern(p))
			}
		}
		return patterns, err
	})
}
