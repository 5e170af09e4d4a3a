package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Package is what `go list` says of a package.
type Package struct {
	ImportPath, Name, Dir, ForTest, Export string
	Standard, DepOnly                      bool
	Imports, Deps                          []string
	TestImports, XTestImports              []string
	ImportMap                              map[string]string
	Module                                 *struct {
		GoVersion, Version string
		Replace            *struct{}
	}
	Error *struct{ Err string }

	GoFiles, CgoFiles, EmbedFiles, CFiles, CXXFiles, HFiles, SFiles []string
	TestGoFiles, XTestGoFiles, TestEmbedFiles, XTestEmbedFiles      []string
	EmbedPatterns, TestEmbedPatterns, XTestEmbedPatterns            []string
}

const listFields = "-json=ImportPath,Name,Dir,ForTest,Export,Standard,DepOnly,Imports,Deps,TestImports,XTestImports,ImportMap,Module,Error," +
	"GoFiles,CgoFiles,EmbedFiles,CFiles,CXXFiles,HFiles,SFiles,TestGoFiles,XTestGoFiles,TestEmbedFiles,XTestEmbedFiles," +
	"EmbedPatterns,TestEmbedPatterns,XTestEmbedPatterns"

// List runs `go list` with the given flags and patterns. A broken package comes back with its Error set.
func (v *View) List(ctx context.Context, args ...string) ([]Package, error) {
	out, err := v.goCommand(ctx, append([]string{"list", "-e", listFields}, args...)...)
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var packages []Package
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p Package
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("read the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// Compile compiles packages, and their tests if asked, without linking. A compile error is a *Failure.
func (v *View) Compile(ctx context.Context, tests bool, packages ...string) error {
	_, err := v.goCommand(ctx, append([]string{"list", "-export", "-json=Export", fmt.Sprintf("-test=%t", tests)}, packages...)...)
	return err
}

// HasTests reports whether p has test files in this build.
func (p Package) HasTests() bool { return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 }

// Sources names, from its directory, the Go files that p is compiled from.
func (p Package) Sources() []string { return slices.Concat(p.GoFiles, p.CgoFiles) }

// Files names, from its directory, all that p and its tests compile or embed.
func (p Package) Files() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.EmbedFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.TestGoFiles, p.XTestGoFiles, p.TestEmbedFiles, p.XTestEmbedFiles)
}

// Includes reports whether building p reads the file at the absolute path.
func (p Package) Includes(path string) bool {
	return p.has(path, p.GoFiles, p.CgoFiles, p.EmbedFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles)
}

func (p Package) has(path string, lists ...[]string) bool {
	name, ok := strings.CutPrefix(path, p.Dir+string(filepath.Separator))
	return ok && slices.Contains(slices.Concat(lists...), filepath.ToSlash(name))
}
