package toolchain

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// TestNames is what the source of a package's tests shows of their names, without building them.
type TestNames struct {
	functions []string
	texts     map[string]bool // its string literals
}

// parseTests leaves a syntax error to the build, which reports it better.
func (p Package) parseTests() (files []*ast.File) {
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		if file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// TestNames reads the package's test files.
func (p Package) TestNames() TestNames {
	var suite Suite
	texts := map[string]bool{}
	for _, file := range p.parseTests() {
		suite.addTests(file)
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				texts[strings.TrimSpace(text)] = true
			}
		}
	}
	return TestNames{suite.Tests, texts}
}

// Spell returns how much of a test's name the source spells, from 0 to 1. A go test counts whole if its function
// is there. A spec's name is pieced together from string literals, of which its first words must be one.
func (n TestNames) Spell(name string) float64 {
	function, _, _ := strings.Cut(name, "/")
	if slices.Contains(n.functions, function) {
		return 1
	}
	if testFunction.MatchString(function) && token.IsIdentifier(function) {
		return 0
	}
	words := strings.Split(name, " ")
	spelt := make([]int, len(words)+1) // the most words that literals spell, among the first so many
	for end := 1; end <= len(words); end++ {
		spelt[end] = spelt[end-1]
		for start := range end {
			if (start == 0 || spelt[start] > 0) && n.texts[strings.Join(words[start:end], " ")] {
				spelt[end] = max(spelt[end], spelt[start]+end-start)
			}
		}
	}
	return float64(spelt[len(words)]) / float64(len(words))
}
