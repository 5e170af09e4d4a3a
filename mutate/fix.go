package mutate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
)

// fix is a commit, or the uncommitted work, read as changes to undo.
type fix struct {
	from, to string // `to` is empty for the working tree
	name, id string
	subject  string
	changes  []patch.Change
	lost     map[string][]patch.Lost // by directory

	testPackages []string // those whose tests the fix touched
	testLines    string   // the lines that it added to them
	tests        []test   // the test functions that it added or changed
	unbuilt      []string // the test files that it touched, and build constraints leave out

	// mined is set for a commit that nobody named as a fix.
	mined bool
	// known, if set, returns an error for a bug that need not be measured.
	known func(*mutant) error
}

// wholeOnly rules out undoing a part. Part of a refactoring breaks tests too, and only a commit's
// own tests show that it meant to change behaviour.
func (f *fix) wholeOnly() bool { return f.mined && len(f.testPackages) == 0 }

var errNothingToUndo = errors.New("changes no existing Go declaration or embedded file outside tests")

func (w *workspace) readFix(ctx context.Context, revision string) (*fix, error) {
	f, err := w.findFix(ctx, revision)
	if err != nil {
		return nil, err
	}
	files, err := w.changedBetween(ctx, f.from, f.to)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if !w.corpusModule().Holds(file) {
			continue
		}
		if err := w.readChange(ctx, f, w.module.Rel(file)); err != nil {
			return nil, err
		}
	}
	if len(f.changes) == 0 {
		return nil, fmt.Errorf("%s %w, so there is no fix to undo; name the commit that fixed the bug", f.name, errNothingToUndo)
	}
	return f, w.followMoves(ctx, f)
}

// followMoves points the changes at declarations that have since moved to another file.
func (w *workspace) followMoves(ctx context.Context, f *fix) error {
	if f.to == "" {
		return nil
	}
	finder, err := w.finder()
	if err != nil {
		return err
	}
	for _, change := range f.changes {
		for i, p := range change.Patches {
			if slices.ContainsFunc(patch.Declared(finder.source(p.File)), func(name string) bool { return patch.SameName(name, p.In) }) {
				continue
			}
			// Under another name it may be other code that looks alike, and no test is named to tell.
			if moved, err := finder.patch(ctx, p, f.to); err == nil && moved.In == p.In {
				change.Patches[i] = moved
			}
		}
	}
	return nil
}

func (w *workspace) findFix(ctx context.Context, revision string) (f *fix, err error) {
	f = &fix{name: "the uncommitted work", lost: map[string][]patch.Lost{}}
	if revision == "" {
		f.from, err = w.commit(ctx, "HEAD")
		return f, err
	}
	if f.to, err = w.commit(ctx, revision); err != nil {
		return nil, err
	}
	f.name = "commit " + f.to[:10]
	if f.from, err = w.commit(ctx, f.to+"^"); err != nil {
		return nil, fmt.Errorf("%s has no parent here to compare it with (a shallow clone may need `git fetch --unshallow`)", f.name)
	}
	subject, err := w.git(ctx, "log", "-1", "--no-show-signature", "--format=%s", f.to)
	f.subject = strings.TrimSpace(subject)
	return f, err
}

// version returns a file as a commit has it, or as the working tree does; nil if it is not there.
func (w *workspace) version(ctx context.Context, commit, file string) []byte {
	if commit == "" {
		source, _ := os.ReadFile(w.module.Abs(file))
		return source
	}
	source, _ := w.versions.get([2]string{commit, file}, func() ([]byte, error) {
		source, err := w.git(ctx, "cat-file", "blob", commit+":./"+file)
		if err != nil {
			return nil, err
		}
		return []byte(source), nil
	})
	return source
}

func (w *workspace) readChange(ctx context.Context, f *fix, file string) error {
	if strings.Contains("/"+file, "/vendor/") {
		return nil
	}
	if outer, _, isData := strings.Cut("/"+file, "/testdata/"); isData {
		f.touch(corpus.PackageOf(path.Join(".", outer)), nil, nil)
		return nil
	}
	if !patch.IsGo(file) {
		if owner, err := w.owner(ctx, file); owner == nil || err != nil {
			return err
		}
	}
	fixed, broken := w.version(ctx, f.to, file), w.version(ctx, f.from, file)
	dir := path.Dir(file)
	packages := w.index.For(w.module.Abs(file))
	if strings.HasSuffix(file, "_test.go") {
		f.touch(corpus.PackageOf(dir), fixed, broken)
		changes, _ := patch.Derive(file, fixed, broken, packages)
		old := patch.Declared(broken)
		for _, name := range patch.Declared(fixed) {
			if !slices.Contains(old, name) || slices.ContainsFunc(changes, func(c patch.Change) bool { return c.In == name }) {
				f.tests = append(f.tests, test{pkg: corpus.PackageOf(dir), name: name})
			}
		}
		finder, err := w.finder()
		if err == nil && exists(w.module.Abs(file)) && !slices.Contains(finder.files, file) {
			f.unbuilt = append(f.unbuilt, file)
		}
		return err
	}
	if patch.IsGo(file) {
		still, err := w.declaredIn(dir)
		if err != nil {
			return err
		}
		f.lost[dir] = append(f.lost[dir], patch.LostFrom(broken, still, packages)...)
	}
	if fixed == nil || broken == nil || !utf8.Valid(fixed) || !utf8.Valid(broken) {
		return nil
	}
	changes, err := patch.Derive(file, fixed, broken, packages)
	f.changes = append(f.changes, changes...)
	return err
}

func (f *fix) touch(pkg string, fixed, broken []byte) {
	if !slices.Contains(f.testPackages, pkg) {
		f.testPackages = append(f.testPackages, pkg)
	}
	old := map[string]bool{}
	for line := range strings.Lines(string(broken)) {
		old[line] = true
	}
	var added strings.Builder
	for line := range strings.Lines(string(fixed)) {
		if !old[line] {
			added.WriteString(line)
		}
	}
	f.testLines += added.String()
}

// declaredIn lists what the package in dir declares now.
func (w *workspace) declaredIn(dir string) (names []string, err error) {
	items, err := os.ReadDir(w.module.Abs(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, item := range items {
		if name := item.Name(); patch.IsGo(name) && !strings.HasSuffix(name, "_test.go") {
			source, err := os.ReadFile(filepath.Join(w.module.Abs(dir), name))
			if err != nil {
				return nil, err
			}
			names = append(names, patch.Declared(source)...)
		}
	}
	return names, err
}

// patches joins changes, with the declarations that the fix removed and they need.
func (f *fix) patches(changes []patch.Change) (patches []patch.Patch) {
	lost := maps.Clone(f.lost)
	for _, change := range changes {
		for _, p := range change.Patches {
			if dir := path.Dir(p.File); patch.IsGo(p.File) {
				lost[dir] = patch.Restore(&p, lost[dir])
			}
			patches = append(patches, p)
		}
	}
	return patches
}
