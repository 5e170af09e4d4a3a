package toolchain

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Index knows the packages that the module can import without a change to go.mod.
// It lists them when first asked.
type Index struct{ packages func() []Package }

// Index returns an index of the standard library, the module and the packages it depends on.
func (v *View) Index(ctx context.Context) *Index {
	return &Index{sync.OnceValue(func() []Package {
		// Without the list an import goes unmended, and the build then says so.
		packages, _ := v.List(ctx, append([]string{"-deps", "std"}, v.module.Patterns()...)...)
		slices.SortStableFunc(packages, func(a, b Package) int { return cmp.Compare(a.distance(), b.distance()) })
		return packages
	})}
}

// distance prefers the standard library, and then short paths: math/rand to crypto/rand.
func (p Package) distance() int {
	if p.Standard {
		return len(p.ImportPath)
	}
	return 1000 + len(p.ImportPath)
}

// Importer resolves package names for one Go file.
type Importer struct {
	index *Index
	file  string
}

// For returns the importer for the file at the absolute path.
func (x *Index) For(file string) Importer { return Importer{x, file} }

// Name returns the name that the package at importPath declares.
func (i Importer) Name(importPath string) string {
	if !strings.Contains(importPath, "/") && !strings.Contains(importPath, ".") {
		return importPath
	}
	for _, p := range i.index.packages() {
		if p.ImportPath == importPath && p.Name != "" {
			return p.Name
		}
	}
	return path.Base(importPath)
}

// Find returns the package meant by name: the one that a neighbouring file imports, or else the
// nearest that has all the symbols. It returns "" if the file's own package declares name.
func (i Importer) Find(name string, symbols []string) string {
	neighbours := parseDir(filepath.Dir(i.file))
	if declaresAll(neighbours, name) {
		return ""
	}
	for _, file := range neighbours {
		for _, spec := range file.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			named := spec.Name != nil && spec.Name.Name == name || spec.Name == nil && i.Name(importPath) == name
			if named && i.first(symbols, func(p Package) bool { return p.ImportPath == importPath }) != "" {
				return importPath
			}
		}
	}
	return i.first(symbols, func(p Package) bool {
		parent, _, internal := strings.Cut(filepath.ToSlash(p.Dir)+"/", "/internal/")
		visible := !internal || strings.HasPrefix(filepath.ToSlash(i.file), parent+"/")
		return p.Name == name && visible && !strings.HasPrefix(p.ImportPath, "vendor/")
	})
}

func (i Importer) first(symbols []string, fits func(Package) bool) string {
	for _, p := range i.index.packages() {
		if fits(p) && declaresAll(parseDir(p.Dir), symbols...) {
			return p.ImportPath
		}
	}
	return ""
}

func parseDir(dir string) (files []*ast.File) {
	items, _ := os.ReadDir(dir)
	for _, item := range items {
		if name := item.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, 0); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

func declaresAll(files []*ast.File, names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(files, func(file *ast.File) bool { return file.Scope.Lookup(name) != nil }) {
			return false
		}
	}
	return true
}
