package mutate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/operators"
	"github.com/clonegate/clonegate/mutate/internal/patch"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

const maxQuoted = 100 // characters of a line in a mutant's description

// generate returns the mutants of the packages, in the order of their source, and a checker for them.
func (w *workspace) generate(ctx context.Context, packages []toolchain.Package, keep lineFilter) (mutants []*mutant, _ *toolchain.Checker, _ error) {
	progress.Report(ctx, "compiling the packages")
	var patterns []string
	for _, p := range packages {
		patterns = append(patterns, w.pattern(p))
	}
	if len(patterns) > 0 {
		if output, failed := compileError(w.unpatched.Compile(ctx, false, patterns...)); failed {
			return nil, nil, fmt.Errorf("the code does not build as it is; mend it first\n%s", output)
		}
	}
	checker, err := w.checker(ctx, patterns)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range packages {
		typed := checker.Load(p)
		for _, file := range typed.Files {
			name := typed.Fset.File(file.FileStart).Name()
			source, err := os.ReadFile(name)
			if err != nil {
				return nil, nil, err
			}
			namesakes := map[string]int{}
			for _, change := range operators.Mutants(file, typed.Info, source) {
				m := newGenerated(w.module.Rel(name), source, change)
				m.identify(p.ImportPath, namesakes)
				if keep(name, m.Location.Line, m.Location.EndLine) {
					mutants = append(mutants, m)
				}
			}
		}
	}
	return mutants, checker, nil
}

func newGenerated(file string, source []byte, change operators.Mutant) *mutant {
	head := source[bytes.LastIndexByte(source[:change.Start], '\n')+1 : change.Start]
	tail, _, _ := bytes.Cut(source[change.End:], []byte("\n"))
	lines := func(middle string) string {
		return strings.ReplaceAll(strings.TrimSuffix(string(head)+middle+string(tail), "\r"), "\r\n", "\n")
	}
	m := &mutant{edits: map[string][]patch.Edit{file: {change.Edit}}}
	m.Entry = Entry{File: file, In: change.In, Replace: change.Text, Package: corpus.PackageOf(path.Dir(file))}
	m.Location = locate(source, change.Span)
	m.Line = m.Location.Line
	m.Generated = &Generated{Operator: string(change.Operator), Before: lines(string(source[change.Start:change.End])), After: lines(change.Text)}
	m.Why = fmt.Sprintf("`%s` becomes `%s`", quoted(m.Before), quoted(m.After))
	if quoted(m.After) == "" {
		m.Why = fmt.Sprintf("`%s` is removed", quoted(m.Before))
	}
	return m
}

func quoted(code string) string {
	return display.Clip(strings.Join(strings.Fields(code), " "), maxQuoted)
}

// identify gives the mutant an id that lasts while its own lines do. namesakes counts the like ones before it in its file.
func (m *mutant) identify(importPath string, namesakes map[string]int) {
	what := fmt.Sprintf("%q", []any{importPath, path.Base(m.File), m.In, strings.Fields(m.Before), strings.Fields(m.After)})
	namesakes[what]++
	hash := sha256.Sum256(fmt.Append(nil, what, namesakes[what]))
	m.ID = fmt.Sprintf("%s%s-%x", idPrefix(m.File), m.Operator, hash[:5])
	m.entry = corpus.Entry{ID: m.ID, Package: m.Package}
}

// idPrefix lets a mutant be found again without loading every package.
func idPrefix(file string) string {
	return strings.TrimPrefix(slug(strings.TrimSuffix(path.Base(file), ".go"))+"-", "-")
}

// readMutant returns the generated mutant with the given id, as the fix that would take it out again.
func (w *workspace) readMutant(ctx context.Context, id string) (*fix, error) {
	all, err := w.packages()
	if err != nil {
		return nil, err
	}
	mayHold := func(file string) bool { return strings.HasPrefix(id, idPrefix(file)) }
	packages := filter(all, func(p toolchain.Package) bool { return len(filter(p.Sources(), mayHold)) > 0 })
	mutants, _, err := w.generate(ctx, packages, func(string, int, int) bool { return true })
	if err != nil {
		return nil, err
	}
	for _, m := range mutants {
		if m.ID != id {
			continue
		}
		mutated, err := w.mutatedSource(ctx, m)
		if err != nil {
			return nil, err
		}
		f := &fix{name: "mutant " + id, id: id, subject: fmt.Sprintf("In %s, %s.", m.In, m.Why), lost: map[string][]patch.Lost{}}
		f.changes, err = patch.Derive(m.File, w.version(ctx, "", m.File), mutated, w.index.For(w.module.Abs(m.File)))
		if len(f.changes) == 0 && err == nil {
			err = fmt.Errorf("no find can single out %s; write its entry by hand", f.name)
		}
		return f, err
	}
	return nil, fmt.Errorf("no mutant is called %q; an id changes with its line, so take it from a fresh `mutate generate`, and give the same build tags", id)
}
