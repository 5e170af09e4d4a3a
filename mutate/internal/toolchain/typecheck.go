package toolchain

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Checker type-checks patched packages in this process, which takes a fraction of a compile.
type Checker struct {
	module   *Module
	packages []Package
	mu       sync.Mutex // the importer is not safe for concurrent use
	fset     *token.FileSet
	importer types.Importer
	parsed   map[string]*ast.File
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
	return &Checker{module: v.module, packages: packages, fset: fset, importer: importer.ForCompiler(fset, "gc", open), parsed: map[string]*ast.File{}}, nil
}

// Problem is an error at a byte of a file, which is named from the module's root.
// If the checker cannot judge a file, the file has a problem at offset 0.
type Problem struct {
	File   string
	Offset int
}

// Accepts reports whether the packages of the patched Go files surely type-check.
// If not, only the compiler can say whether they are wrong.
func (c *Checker) Accepts(files map[string][]byte) bool { return len(c.Problems(files)) == 0 }

// Problems type-checks the packages of the patched Go files.
func (c *Checker) Problems(files map[string][]byte) (problems []Problem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	sources, owners := map[string][]byte{}, map[int]bool{}
	for name, source := range files {
		path := c.module.Abs(name)
		i := slices.IndexFunc(c.packages, func(p Package) bool { return p.has(path, p.GoFiles, p.EmbedFiles) })
		switch {
		case i >= 0 && filepath.Ext(name) != ".go":
		case i < 0 || len(c.packages[i].CgoFiles) > 0 || c.packages[i].Module == nil:
			problems = append(problems, Problem{File: name})
		default:
			sources[path], owners[i] = source, true
		}
	}
	for i := range owners {
		_, found := c.check(c.packages[i], sources, nil)
		problems = append(problems, found...)
	}
	return problems
}

// Typed is a package's syntax and types.
type Typed struct {
	Fset  *token.FileSet
	Files []*ast.File
	Info  *types.Info
}

// Load returns the types of an unpatched package. They are partial if it uses cgo or has errors.
func (c *Checker) Load(p Package) Typed {
	c.mu.Lock()
	defer c.mu.Unlock()
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	files, _ := c.check(p, nil, info)
	return Typed{c.fset, files, info}
}

func (c *Checker) check(p Package, sources map[string][]byte, info *types.Info) (files []*ast.File, problems []Problem) {
	for _, name := range p.Sources() {
		path := filepath.Join(p.Dir, name)
		file, err := c.parse(path, sources[path])
		if err != nil {
			problem := Problem{File: c.module.Rel(path)}
			if list, ok := errors.AsType[scanner.ErrorList](err); ok {
				problem.Offset = list[0].Pos.Offset
			}
			return nil, []Problem{problem}
		}
		files = append(files, file)
	}
	config := types.Config{Importer: c.importer, FakeImportC: true, Sizes: types.SizesFor("gc", c.module.arch), GoVersion: "go" + cmp.Or(p.Module.GoVersion, "1.16")}
	config.Error = func(err error) {
		// A message that starts with a tab only points at the other half of the one before.
		if found, _ := errors.AsType[types.Error](err); !strings.HasPrefix(found.Msg, "\t") {
			at := c.fset.PositionFor(found.Pos, false)
			problems = append(problems, Problem{c.module.Rel(at.Filename), at.Offset})
		}
	}
	_, _ = config.Check(p.ImportPath, c.fset, files, info)
	return files, problems
}

// parse reads a file that has no patched source only once.
func (c *Checker) parse(path string, patched []byte) (*ast.File, error) {
	const mode = parser.SkipObjectResolution | parser.ParseComments
	if patched != nil {
		return parser.ParseFile(c.fset, path, patched, mode)
	}
	if file := c.parsed[path]; file != nil {
		return file, nil
	}
	file, err := parser.ParseFile(c.fset, path, nil, mode)
	if err == nil {
		c.parsed[path] = file
	}
	return file, err
}
