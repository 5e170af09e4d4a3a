package mutate

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

const (
	maxPlacesShown = 5
	historyDepth   = 30 // changes to a file that are searched for the last one that a patch matched
)

// finder follows code and tests that have moved.
type finder struct {
	w        *workspace
	packages []toolchain.Package
	files    []string // that the packages compile or embed
	sources  memo[string, []byte]
	declared memo[string, toolchain.TestNames]
}

// lostError says why code or a test has no one new place.
type lostError struct {
	reason string
	places []Candidate
}

func (e *lostError) Error() string { return e.reason }

func (w *workspace) newFinder() (*finder, error) {
	packages, err := w.packages()
	f := &finder{w: w, packages: packages}
	for _, p := range packages {
		for _, name := range p.Files() {
			f.files = append(f.files, w.module.Rel(filepath.Join(p.Dir, name)))
		}
	}
	f.files = slices.Compact(slices.Sorted(slices.Values(f.files)))
	return f, err
}

// source is nil for a file that is not there.
func (f *finder) source(file string) []byte {
	source, _ := f.sources.get(file, func() ([]byte, error) { return os.ReadFile(f.w.module.Abs(file)) })
	return source
}

// entry returns the entry at the place that its code and its test have now. The error may be a *lostError.
func (f *finder) entry(ctx context.Context, entry corpus.Entry) (_ corpus.Entry, err error) {
	entry.Patches = slices.Clone(entry.Patches)
	for i, p := range entry.Patches {
		if entry.Patches[i], err = f.patch(ctx, p, ""); err != nil {
			return entry, err
		}
	}
	entry.Package, err = f.testPackage(entry)
	return entry, err
}

// patch returns p at the one place where its find now stands. A declaration or a file that kept its
// name comes first. The patch is known to match at commit, unless that is empty.
func (f *finder) patch(ctx context.Context, p patch.Patch, commit string) (patch.Patch, error) {
	switch here := len(patch.Places(f.source(p.File), p)); {
	case here == 1:
		return p, nil
	case here > 1:
		return p, &lostError{reason: fmt.Sprintf("%d places fit", here)}
	}
	if commit == "" {
		commit = f.lastMatched(ctx, p)
	}
	places := filter(f.places(p), func(place Candidate) bool { return !f.stoodAt(ctx, commit, p, place) })
	for _, isLike := range []func(Candidate) bool{
		func(place Candidate) bool { return p.In != "" && patch.SameName(place.In, p.In) },
		func(place Candidate) bool { return p.In != "" && patch.LastName(place.In) == patch.LastName(p.In) },
		func(place Candidate) bool { return p.In == "" && path.Base(place.File) == path.Base(p.File) },
	} {
		if like := filter(places, isLike); len(like) > 0 {
			places = like
			break
		}
	}
	switch {
	case len(places) == 0:
		return p, &lostError{reason: "the code in find has not moved; it was changed or deleted"}
	case len(places) > 1:
		return p, &lostError{fmt.Sprintf("%d places fit", len(places)), places[:min(len(places), maxPlacesShown)]}
	}
	if p.File = places[0].File; !patch.SameName(p.In, places[0].In) {
		p.In = places[0].In
	}
	return p, nil
}

// places lists every match of p's find in a file of the same kind.
func (f *finder) places(p patch.Patch) (places []Candidate) {
	for _, file := range f.files {
		if path.Ext(file) != path.Ext(p.File) || isTestFile(file) != isTestFile(p.File) {
			continue
		}
		for _, found := range patch.Places(f.source(file), patch.Patch{File: file, Find: p.Find}) {
			places = append(places, Candidate{file, found.Line, found.In, excerpt(found.Text)})
		}
	}
	return places
}

func isTestFile(file string) bool { return strings.HasSuffix(file, "_test.go") }

// lastMatched returns the latest commit at which p matched, or "" if git knows of none.
func (f *finder) lastMatched(ctx context.Context, p patch.Patch) string {
	changes, _ := f.w.git(ctx, "rev-list", fmt.Sprint("--max-count=", historyDepth), "HEAD", "--", ":(literal)"+p.File)
	commits := []string{"HEAD"}
	for change := range strings.FieldsSeq(changes) {
		commits = append(commits, change+"^")
	}
	for _, commit := range commits {
		if len(patch.Places(f.w.version(ctx, commit, p.File), p)) == 1 {
			return commit
		}
	}
	return ""
}

// stoodAt reports whether a place already had the same code while p still matched. It is then other code that looks alike.
func (f *finder) stoodAt(ctx context.Context, commit string, p patch.Patch, place Candidate) bool {
	if commit == "" {
		return false
	}
	p.File, p.In = place.File, place.In
	return len(patch.Places(f.w.version(ctx, commit, place.File), p)) > 0
}

// testPackage returns the package whose tests' source best spells the entry's test. The entry's own
// gives way only to one that spells all of it, or when it spells none.
func (f *finder) testPackage(entry corpus.Entry) (string, error) {
	own := 0.0
	if i := slices.IndexFunc(f.packages, func(p toolchain.Package) bool { return f.w.pattern(p) == entry.Package }); i >= 0 {
		own = f.spelling(f.packages[i], entry.Expect)
	} else if tests, _ := filepath.Glob(filepath.Join(f.w.module.Abs(entry.Package), "*_test.go")); len(tests) > 0 {
		own = 1 // it lies where the go command does not look by itself, such as in testdata
	}
	if own == 1 {
		return entry.Package, nil
	}
	var best []string
	most := 0.0
	for _, p := range f.packages {
		if share := f.spelling(p, entry.Expect); share > most {
			best, most = []string{f.w.pattern(p)}, share
		} else if share == most && share > 0 {
			best = append(best, f.w.pattern(p))
		}
	}
	beside := corpus.PackageOf(path.Dir(entry.Patches[0].File))
	switch {
	case own > 0 && most < 1:
		return entry.Package, nil
	case len(best) == 1:
		return best[0], nil
	case slices.Contains(best, beside):
		return beside, nil
	case len(best) == 0:
		return "", &lostError{reason: fmt.Sprintf("no package has a test called %q", entry.Expect)}
	}
	return "", &lostError{reason: fmt.Sprintf("%d packages may have the test: %s", len(best), strings.Join(best, ", "))}
}

func (f *finder) spelling(p toolchain.Package, name string) float64 {
	names, _ := f.declared.get(p.Dir, func() (toolchain.TestNames, error) { return p.TestNames(), nil })
	return names.Spell(name)
}
