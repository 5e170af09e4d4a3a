package toolchain

import (
	"cmp"
	"context"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Checker type-checks patched packages in this process, which takes a fraction of a compile.
type Checker struct {
	module   *Module
	packages []Package
	mu       sync.Mutex // the importer is not safe for concurrent use
	fset     *token.FileSet
	importer types.Importer
}

// Checker compiles the packages as they are, for the types of what they import.
func (v *View) Checker(ctx context.Context, patterns ...string) (*Checker, error) {
	packages, err := v.List(ctx, append([]string{"-export", "-deps"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	fset := token.NewFileSet()
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	return &Checker{module: v.module, packages: packages, fset: fset, importer: importer.ForCompiler(fset, "gc", open)}, nil
}

// Accepts reports whether the packages of the patched Go files surely type-check.
// If not, only the compiler can say whether they are wrong.
func (c *Checker) Accepts(files map[string][]byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	sources, owners := map[string]any{}, map[int]bool{}
	for name, source := range files {
		path := c.module.Abs(name)
		i := slices.IndexFunc(c.packages, func(p Package) bool { return p.has(path, p.GoFiles, p.EmbedFiles) })
		if i < 0 {
			return false
		}
		if filepath.Ext(name) == ".go" {
			sources[path], owners[i] = source, true
		}
	}
	for i := range owners {
		if !c.accepts(c.packages[i], sources) {
			return false
		}
	}
	return true
}

func (c *Checker) accepts(p Package, sources map[string]any) bool {
	if len(p.CgoFiles) > 0 || p.Module == nil {
		return false
	}
	var files []*ast.File
	for _, name := range p.GoFiles {
		path := filepath.Join(p.Dir, name)
		file, err := parser.ParseFile(c.fset, path, sources[path], parser.SkipObjectResolution)
		if err != nil {
			return false
		}
		files = append(files, file)
	}
	config := types.Config{Importer: c.importer, Sizes: types.SizesFor("gc", c.module.arch), GoVersion: "go" + cmp.Or(p.Module.GoVersion, "1.16")}
	_, err := config.Check(p.ImportPath, c.fset, files, nil)
	return err == nil
}
