package mutate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf16"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// mutant is an entry's files with the bug put back, and its result so far.
type mutant struct {
	Result
	entry      corpus.Entry
	files      map[string][]byte
	edits      map[string][]patch.Edit
	changesAPI bool
	addsNames  bool
	caughtAs   test
	// outside holds the patched packages that are not in the test binary. A test may still build them.
	outside []*toolchain.Package
}

// end gives the mutant its status.
func (m *mutant) end(status Status, format string, args ...any) {
	m.Status, m.Reason = status, fmt.Sprintf(format, args...)
}

func describe(entry corpus.Entry) Entry {
	first := entry.Patches[0]
	return Entry{
		ID: entry.ID, Why: entry.Why, Path: corpus.Shorten(entry.Path), Package: entry.Package, Expect: entry.Expect, Tags: entry.Tags,
		File: first.File, In: first.In, Replace: first.Replace,
	}
}

// apply patches the entry's files in memory. If that fails the mutant is NotApplied.
func (w *workspace) apply(entry corpus.Entry) *mutant {
	m := &mutant{Result: Result{Entry: describe(entry)}, entry: entry, files: map[string][]byte{}, edits: map[string][]patch.Edit{}}
	for _, file := range entry.Files() {
		source, err := os.ReadFile(w.module.Abs(file))
		if errors.Is(err, fs.ErrNotExist) {
			m.end(NotApplied, "there is no file %s", file)
			return m
		}
		var patched patch.Result
		if err == nil {
			patches := slices.DeleteFunc(slices.Clone(entry.Patches), func(p patch.Patch) bool { return p.File != file })
			patched, err = patch.Apply(source, patches, w.index.For(w.module.Abs(file)))
		}
		if err != nil {
			m.end(NotApplied, "%v", err)
			if mismatch, ok := errors.AsType[*patch.Mismatch](err); ok {
				for _, near := range mismatch.Candidates {
					m.Nearest = append(m.Nearest, Candidate{file, near.Line, near.In, excerpt(near.Text)})
				}
			}
			return m
		}
		if m.Location == nil {
			m.Location = locate(source, patched.Edits[0].Span)
			m.Line = m.Location.Line
		}
		m.files[file], m.edits[file] = patched.Source, patched.Edits
		m.changesAPI = m.changesAPI || patched.ChangesAPI
		m.addsNames = m.addsNames || patched.AddsNames
	}
	return m
}

// locate counts columns in UTF-16 units, as editors and Stryker's viewer do.
func locate(source []byte, span patch.Span) *Location {
	position := func(offset int) (line, column int) {
		before := source[:offset]
		return 1 + bytes.Count(before, []byte("\n")), 1 + len(utf16.Encode(bytes.Runes(before[bytes.LastIndexByte(before, '\n')+1:])))
	}
	var location Location
	location.Line, location.Column = position(span.Start)
	location.EndLine, location.EndColumn = position(span.End)
	return &location
}

// place makes the mutant NotApplied if the suite cannot reach one of its files.
func (w *workspace) place(ctx context.Context, m *mutant, suite *toolchain.Suite) error {
	for _, file := range m.entry.Files() {
		if suite.Includes(w.module.Abs(file)) {
			continue
		}
		owner, err := w.owner(ctx, file)
		switch {
		case err != nil:
			return err
		case owner == nil:
			m.end(NotApplied, "%s is neither compiled nor embedded under the current GOOS and build tags", file)
		case !suite.StartsPrograms():
			m.end(NotApplied, "the tests of package %s are not built from %s", suite.Pattern, file)
		case !slices.ContainsFunc(m.outside, func(p *toolchain.Package) bool { return p.Dir == owner.Dir }):
			m.outside = append(m.outside, owner)
		}
	}
	return nil
}

// owner returns the package that compiles or embeds file, or nil.
func (w *workspace) owner(ctx context.Context, file string) (*toolchain.Package, error) {
	return w.owners.get(file, func() (*toolchain.Package, error) {
		var patterns []string
		for dir := filepath.Dir(w.module.Abs(file)); w.corpusModule().Holds(dir); dir = filepath.Dir(dir) {
			patterns = append(patterns, corpus.PackageOf(w.module.Rel(dir)))
			if dir == filepath.Dir(dir) {
				break
			}
		}
		packages, err := w.unpatched.List(ctx, patterns...)
		if i := slices.IndexFunc(packages, func(p toolchain.Package) bool { return p.Includes(w.module.Abs(file)) }); i >= 0 {
			return &packages[i], nil
		}
		return nil, err
	})
}

// compileOutside compiles what a test might build for itself. Otherwise a patch that only breaks
// that build would fail the test, and seem caught; and the compiling would count as test time.
func (w *workspace) compileOutside(ctx context.Context, m *mutant, view *toolchain.View, suite *toolchain.Suite) error {
	var targets []string
	for _, p := range m.outside {
		targets = append(targets, p.ImportPath)
	}
	if len(m.outside) > 0 || m.changesAPI && suite.StartsPrograms() {
		programs, err := w.dependents(ctx, m, func(p toolchain.Package) bool { return p.Name == "main" })
		if err != nil {
			return err
		}
		for _, program := range programs {
			// One that is broken without the patch says nothing about it.
			if w.unpatched.Compile(ctx, false, program.ImportPath) == nil {
				targets = append(targets, program.ImportPath)
			}
		}
	}
	if len(targets) == 0 {
		return nil
	}
	return view.Compile(ctx, false, targets...)
}

// dependents returns the module's packages that pass keep and import a patched one, however indirectly.
func (w *workspace) dependents(ctx context.Context, m *mutant, keep func(toolchain.Package) bool) ([]toolchain.Package, error) {
	var patched []string
	for _, file := range m.entry.Files() {
		owner, err := w.owner(ctx, file)
		if err != nil {
			return nil, err
		}
		if owner != nil {
			patched = append(patched, owner.ImportPath)
		}
	}
	packages, err := w.packages()
	return filter(importers(packages, patched), keep), err
}

// importers returns the packages that import one of the paths, or whose tests do, however indirectly.
func importers(packages []toolchain.Package, paths []string) []toolchain.Package {
	leads := map[string]bool{}
	for _, p := range packages {
		leads[p.ImportPath] = slices.ContainsFunc(p.Deps, func(path string) bool { return slices.Contains(paths, path) })
	}
	return filter(packages, func(p toolchain.Package) bool {
		return slices.ContainsFunc(slices.Concat(p.Deps, p.TestImports, p.XTestImports), func(path string) bool {
			return leads[path] || slices.Contains(paths, path)
		})
	})
}

// endIfNotBuilt turns a compile error into the mutant's status, and passes any other error on.
func (m *mutant) endIfNotBuilt(err error) error {
	output, failed := compileError(err)
	if !failed {
		return err
	}
	m.end(NotBuilt, "the patched code does not compile")
	m.Output = output
	return nil
}
