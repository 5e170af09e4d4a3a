package mutate

import (
	"context"
	"fmt"
	"go/build"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// lineFilter reports whether to mutate something from line first to line last of the file at an absolute path.
type lineFilter func(path string, first, last int) bool

// scope returns the packages to mutate, and the lines of them.
func (w *workspace) scope(ctx context.Context, arguments []string) ([]toolchain.Package, lineFilter, error) {
	var files, patterns []string
	for _, argument := range arguments {
		if path := w.fromDir(argument); patch.IsGo(argument) && exists(path) {
			files = append(files, path)
		} else {
			patterns = append(patterns, argument)
		}
	}
	if len(arguments) == 0 {
		patterns = w.module.OwnPatterns()
	}
	whole, err := w.matching(ctx, patterns)
	if err != nil {
		return nil, nil, err
	}
	packages := slices.Clone(whole)
	for _, file := range files {
		owner, err := w.owner(ctx, w.module.Rel(file))
		if err != nil {
			return nil, nil, err
		}
		if owner == nil {
			return nil, nil, fmt.Errorf("%s is a test, or is not compiled under the current GOOS and build tags", corpus.Shorten(file))
		}
		if !holdsFile(packages, file) {
			packages = append(packages, *owner)
		}
	}
	named := func(path string, _, _ int) bool { return slices.Contains(files, path) || holdsFile(whole, path) }
	if w.options.Changed == "" {
		return packages, named, nil
	}
	changed, err := w.linesChangedSince(ctx, w.options.Changed)
	packages = filter(packages, func(p toolchain.Package) bool {
		return slices.ContainsFunc(p.Sources(), func(name string) bool { return changed[filepath.Join(p.Dir, name)] != nil })
	})
	return packages, func(path string, first, last int) bool {
		return named(path, first, last) && slices.ContainsFunc(changed[path], func(r lineRange) bool { return r.first <= last && first <= r.last })
	}, err
}

func holdsFile(packages []toolchain.Package, path string) bool {
	dir := filepath.Dir(path)
	return slices.ContainsFunc(packages, func(p toolchain.Package) bool { return p.Dir == dir })
}

// fromDir makes a path that the user gave absolute.
func (w *workspace) fromDir(name string) string {
	if !filepath.IsAbs(name) {
		dir, _ := filepath.Abs(w.options.Dir)
		name = filepath.Join(toolchain.Real(dir), name)
	}
	return toolchain.Real(name)
}

// matching lists the packages that the user's patterns name. A directory needs no ./ before it.
func (w *workspace) matching(ctx context.Context, patterns []string) (packages []toolchain.Package, err error) {
	for _, pattern := range patterns {
		dir, below := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		var resolved []string
		switch path := w.fromDir(dir); {
		case below && path == w.module.WorkDir():
			resolved = w.module.Patterns()
		case below && exists(path):
			resolved = []string{filepath.Join(path, "...")}
		case exists(path):
			resolved = []string{path}
		case build.IsLocalImport(pattern), filepath.IsAbs(pattern), patch.IsGo(pattern), strings.HasPrefix(pattern, "-"):
			return nil, fmt.Errorf("there is no %s; name a package's directory or a Go file", pattern)
		default:
			// An import path is taken only from the module, so that go looks nothing up.
			if resolved, err = w.importedAs(dir, below); err != nil {
				return nil, err
			}
		}
		found, err := w.unpatched.List(ctx, resolved...)
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			switch {
			case p.Name == "" && p.Error != nil:
				return nil, fmt.Errorf("%s is not a package here: %s", pattern, excerpt(p.Error.Err))
			case !w.corpusModule().Holds(p.Dir):
				return nil, fmt.Errorf("%s is outside the module and its workspace; name that module with -C", pattern)
			case !slices.ContainsFunc(packages, func(other toolchain.Package) bool { return other.Dir == p.Dir }):
				packages = append(packages, p)
			}
		}
	}
	return packages, nil
}

func (w *workspace) importedAs(path string, below bool) (dirs []string, err error) {
	all, err := w.packages()
	for _, p := range all {
		if p.ImportPath == path || below && strings.HasPrefix(p.ImportPath, path+"/") {
			dirs = append(dirs, p.Dir)
		}
	}
	if len(dirs) == 0 && err == nil {
		err = fmt.Errorf("%q is no directory, Go file or package of this module; give one such as ./... or ./cart", path)
	}
	return dirs, err
}
