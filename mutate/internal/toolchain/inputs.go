package toolchain

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// Extensions are judged, and not go list's files, because a file that was deleted or got a build tag is in no list.
	foreignExtensions = strings.Fields(".c .cc .cpp .cxx .m .h .hh .hpp .hxx .inc .f .for .f90 .s .sx .swig .swigcxx .syso .a .so")
	moduleFiles       = []string{"go.mod", "go.sum", "go.work", "go.work.sum", filepath.Join("vendor", "modules.txt")}
)

// Inputs are what a package's tests are built from, and the testdata that they read.
type Inputs struct {
	packages []input
	// broken is true if a package cannot be loaded, which leaves its imports unknown.
	broken bool
}

// input is one package among Inputs. Its paths are absolute, and have no symbolic link in them.
type input struct {
	dir string
	// tested is true for the package whose tests run, and helper for one that is there only for their sake.
	tested, helper bool
	// foreign is true if it has C or assembly, which can include files from anywhere.
	foreign bool
	embeds  []string
	files   []string
}

// Inputs lists those of the suite. If its tests build programs, or one of the patched files is not in its binary,
// the module's programs and the packages of those files count too.
func (v *View) Inputs(ctx context.Context, suite *Suite, patched []string) (*Inputs, error) {
	packages := suite.build
	var more []string
	for _, file := range patched {
		if !suite.Includes(file) && strings.HasSuffix(file, ".go") {
			more = append(more, filepath.Dir(file))
		}
	}
	if suite.StartsProgramsItself() || slices.ContainsFunc(patched, func(file string) bool { return !suite.Includes(file) }) {
		all, err := v.List(ctx, v.module.Patterns()...)
		if err != nil {
			return nil, err
		}
		for _, p := range all {
			if p.Name == "main" {
				more = append(more, p.Dir)
			}
		}
	}
	if len(more) > 0 {
		built, err := v.List(ctx, append([]string{"-deps"}, more...)...)
		if err != nil {
			return nil, err
		}
		packages = slices.Concat(packages, built)
	}
	inputs := &Inputs{broken: slices.ContainsFunc(packages, func(p Package) bool { return p.Error != nil })}
	for _, p := range packages {
		if !p.Standard && p.Dir != "" {
			inputs.packages = append(inputs.packages, suite.inputOf(p))
		}
	}
	return inputs, nil
}

// StartsProgramsItself reports whether the package's test files import something that runs programs.
func (p Package) StartsProgramsItself() bool {
	return slices.ContainsFunc(slices.Concat(p.TestImports, p.XTestImports), func(imported string) bool {
		return imported == "os/exec" || path.Base(imported) == "gexec" || path.Base(imported) == "testscript"
	})
}

func (s *Suite) inputOf(p Package) input {
	in := input{
		dir: Real(p.Dir), tested: p.Dir == s.Dir, helper: !slices.Contains(s.Deps, p.ImportPath),
		foreign: len(p.CgoFiles)+len(p.SFiles) > 0, embeds: p.EmbedPatterns,
	}
	names := slices.Concat(p.GoFiles, p.CgoFiles)
	if in.tested {
		in.embeds = slices.Concat(in.embeds, p.TestEmbedPatterns, p.XTestEmbedPatterns)
		names = slices.Concat(names, p.TestGoFiles, p.XTestGoFiles)
	}
	// A source file may be a link to one elsewhere. The module cache has none.
	if p.Module == nil || p.Module.Version == "" || p.Module.Replace != nil {
		for _, name := range names {
			in.files = append(in.files, Real(filepath.Join(p.Dir, name)))
		}
	}
	return in
}

// Real is name without symbolic links, or name itself if it is not there.
func Real(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		return real
	}
	return name
}

// Has reports whether a change to the absolute path name, which may be gone, can change what the tests do.
func (i *Inputs) Has(name string) bool {
	return i.broken || slices.ContainsFunc(i.packages, func(in input) bool { return in.has(name) })
}

func (in input) has(name string) bool {
	// git names a changed submodule by its directory alone.
	holdsPackage := within(in.dir, name)
	return holdsPackage || in.compiles(name) || in.embedsFile(name) || in.isGovernedBy(name) || in.hasTestdata(name)
}

func (in input) compiles(name string) bool {
	beside := filepath.Dir(name) == in.dir
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case slices.Contains(in.files, name):
		return true
	case extension == ".go":
		return beside && (in.tested || !strings.HasSuffix(name, "_test.go"))
	default:
		return slices.Contains(foreignExtensions, extension) && (beside || in.foreign)
	}
}

// embedsFile goes by the patterns, of which each matches a file or a directory above it.
func (in input) embedsFile(name string) bool {
	relative, err := filepath.Rel(in.dir, name)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	for at := filepath.ToSlash(relative); at != "."; at = path.Dir(at) {
		for _, pattern := range in.embeds {
			if matched, _ := path.Match(strings.TrimPrefix(pattern, "all:"), at); matched {
				return true
			}
		}
	}
	return false
}

func (in input) isGovernedBy(name string) bool {
	return slices.ContainsFunc(moduleFiles, func(file string) bool {
		dir, found := strings.CutSuffix(name, string(filepath.Separator)+file)
		return found && within(in.dir, dir)
	})
}

// hasTestdata counts a helper's testdata, and for the tested package also that of the directories above it, which tests share.
func (in input) hasTestdata(name string) bool {
	if !in.tested {
		return in.helper && within(name, filepath.Join(in.dir, "testdata"))
	}
	for dir := in.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		// A testdata directory that holds the package itself is no data of its tests.
		if data := filepath.Join(dir, "testdata"); !within(in.dir, data) && (within(name, data) || within(name, Real(data))) {
			return true
		}
	}
	return false
}

func within(name, dir string) bool {
	return name == dir || strings.HasPrefix(name, dir+string(filepath.Separator))
}
