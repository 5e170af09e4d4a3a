package toolchain

import (
	"context"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

const ginkgoPath = "github.com/onsi/ginkgo/v2"

var testFunction = regexp.MustCompile(`^(Test|Example|Fuzz)($|[^\p{Ll}])`)

// Suite is the tests of one package, and everything that their binary is built from.
type Suite struct {
	Package
	Pattern string
	Tests   []string // its go tests, examples and fuzz targets
	Ginkgo  bool

	build      []Package
	bootstraps []string // the go tests that call RunSpecs
}

// Suite describes the tests of the package in the directory that pattern names.
func (v *View) Suite(ctx context.Context, pattern string) (*Suite, error) {
	build, err := v.List(ctx, "-deps", "-test", pattern)
	if err != nil {
		return nil, err
	}
	suite := &Suite{Pattern: pattern, build: build}
	if i := slices.IndexFunc(build, func(p Package) bool { return !p.DepOnly }); i >= 0 {
		suite.Package = build[i]
	}
	suite.Ginkgo = slices.ContainsFunc(build, func(p Package) bool { return p.ImportPath == ginkgoPath })
	for _, file := range suite.parseTests() {
		suite.addTests(file)
	}
	return suite, nil
}

func (s *Suite) addTests(file *ast.File) {
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || function.Recv != nil || !testFunction.MatchString(function.Name.Name) || function.Name.Name == "TestMain" {
			continue
		}
		s.Tests = append(s.Tests, function.Name.Name)
		for node := range ast.Preorder(function) {
			if ident, ok := node.(*ast.Ident); ok && ident.Name == "RunSpecs" {
				s.bootstraps = append(s.bootstraps, function.Name.Name)
			}
		}
	}
}

// RunsSpecs reports whether the named go test is the one that starts Ginkgo.
func (s *Suite) RunsSpecs(name string) bool { return slices.Contains(s.bootstraps, name) }

// IsGoTest reports whether name is one of the package's test functions, or a subtest of one.
func (s *Suite) IsGoTest(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains(s.Tests, top)
}

// MayHave is false for a name that is known, without running anything, to be no test of the package.
func (s *Suite) MayHave(name string) bool {
	looksLikeFunction := testFunction.MatchString(name) && token.IsIdentifier(name)
	return s.IsGoTest(name) || s.Ginkgo && !looksLikeFunction
}

// Includes reports whether the test binary is built from the file at the absolute path.
func (s *Suite) Includes(path string) bool {
	return s.has(path, s.TestEmbedFiles, s.XTestEmbedFiles) || slices.ContainsFunc(s.build, func(p Package) bool { return p.Includes(path) })
}

// StartsPrograms reports whether the tests could run the go command, and so build more than their own binary.
func (s *Suite) StartsPrograms() bool {
	return slices.ContainsFunc(s.build, func(p Package) bool {
		return !p.Standard && !strings.HasPrefix(p.ImportPath, ginkgoPath) && slices.Contains(p.Imports, "os/exec")
	})
}
