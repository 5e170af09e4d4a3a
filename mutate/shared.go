package mutate

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// sharedBuild has many mutants compiled into one binary for each package's tests, each behind a switch.
// Compiling and linking is most of what a mutant costs when it is built alone.
type sharedBuild struct {
	w        *workspace
	view     *toolchain.View
	numbers  map[string]int // of the switches, by the mutant's id
	binaries memo[string, *toolchain.Binary]
}

// share builds together those entries that edit only function bodies, and need no import or declaration added.
func (w *workspace) share(ctx context.Context, entries []corpus.Entry) (*sharedBuild, error) {
	if len(entries) < 2 {
		return &sharedBuild{w: w}, nil
	}
	progress.Report(ctx, "compiling the unpatched packages")
	checker, err := w.checker(ctx, packagesOf(entries))
	if err != nil {
		return nil, err
	}
	mutants := make([]*mutant, len(entries))
	err = w.inParallel(ctx, entries, func(ctx context.Context, i int) error {
		progress.Report(ctx, "preparing %s", entries[i].ID)
		m := w.apply(entries[i])
		suite, err := w.suite(ctx, m.Package)
		if err != nil {
			return err
		}
		linked := !slices.ContainsFunc(m.entry.Files(), func(file string) bool { return !patch.IsGo(file) || !suite.Includes(w.module.Abs(file)) })
		// A switch keeps the original code, which may be all that lets the patched code compile.
		if m.Status == "" && linked && !m.changesAPI && !m.addsNames && checker.Accepts(m.files) {
			mutants[i] = m
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return w.buildTogether(checker, filter(mutants, func(m *mutant) bool { return m != nil }))
}

// buildTogether leaves out the mutants that cannot be switched, or whose switched code does not type-check.
func (w *workspace) buildTogether(checker *toolchain.Checker, mutants []*mutant) (*sharedBuild, error) {
	s := &sharedBuild{w: w, numbers: map[string]int{}}
	byDir := map[string]map[string][]patch.Mutant{}
	for i, m := range mutants {
		s.numbers[m.ID] = i + 1
		for file, edits := range m.edits {
			dir := path.Dir(file)
			if byDir[dir] == nil {
				byDir[dir] = map[string][]patch.Mutant{}
			}
			byDir[dir][file] = append(byDir[dir][file], patch.Mutant{Number: i + 1, Edits: edits})
		}
	}
	files, leftOut := map[string][]byte{}, map[int]bool{}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		switched, err := w.switchPackage(checker, byDir[dir], leftOut)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, switched)
	}
	// One that was left out of a later package may have a switch in an earlier one, which is then never turned on.
	maps.DeleteFunc(s.numbers, func(_ string, number int) bool { return leftOut[number] })
	var err error
	s.view, err = w.module.WithSwitches(files)
	return s, err
}

// switchPackage adds to leftOut until the package's files, with the other mutants in them, type-check.
func (w *workspace) switchPackage(checker *toolchain.Checker, mutants map[string][]patch.Mutant, leftOut map[int]bool) (map[string][]byte, error) {
	for {
		files, before := map[string][]byte{}, len(leftOut)
		for file, inFile := range mutants {
			source, err := os.ReadFile(w.module.Abs(file))
			if err != nil {
				return nil, err
			}
			switched, refused := patch.Switch(source, filter(inFile, func(m patch.Mutant) bool { return !leftOut[m.Number] }), w.module.SwitchPackage())
			files[file] = switched
			for _, number := range refused {
				leftOut[number] = true
			}
		}
		problems := checker.Problems(files)
		if len(problems) == 0 {
			return files, nil
		}
		for _, problem := range problems {
			if number := patch.MutantAt(files[problem.File], problem.Offset); number > 0 {
				leftOut[number] = true
			}
		}
		if len(leftOut) == before {
			for _, m := range slices.Concat(slices.Collect(maps.Values(mutants))...) {
				leftOut[m.Number] = true
			}
			return nil, nil
		}
	}
}

// binary returns nil if the package's tests do not build with the switches in.
func (s *sharedBuild) binary(ctx context.Context, pkg string) (*toolchain.Binary, error) {
	return s.binaries.get(pkg, func() (*toolchain.Binary, error) {
		suite, err := s.w.suite(ctx, pkg)
		if err != nil || !suite.HasTests() {
			return nil, err
		}
		binary, err := s.view.Build(ctx, suite)
		if _, failed := compileError(err); failed {
			return nil, nil
		}
		return binary, err
	})
}

// binaryFor returns nil unless the entry has a switch, and its test passes with all of them off.
func (s *sharedBuild) binaryFor(ctx context.Context, entry corpus.Entry) (*toolchain.Binary, error) {
	if s.numbers[entry.ID] == 0 {
		return nil, nil
	}
	binary, err := s.binary(ctx, entry.Package)
	if binary == nil || whyNotDeclared(binary.Suite(), entry) != "" {
		return nil, err
	}
	outcome, err := s.w.bestBaseline(ctx, binary, entry)
	if err != nil || !passed(outcome, entry.Expect) {
		return nil, err
	}
	return binary, nil
}

// measure believes the shared binary when the named test fails in it. Otherwise it builds the entry alone.
func (s *sharedBuild) measure(ctx context.Context, entry corpus.Entry) (*mutant, error) {
	binary, err := s.binaryFor(ctx, entry)
	if err != nil {
		return nil, err
	}
	if binary != nil {
		m := s.w.apply(entry)
		err := s.w.runNamed(ctx, m, builds{binary, binary.Set(toolchain.Setting{Active: s.numbers[entry.ID]})})
		if m.Status == Caught || m.Status == Flaky || err != nil {
			return m, err
		}
	}
	return s.w.measure(ctx, entry)
}
