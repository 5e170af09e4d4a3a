package repospec

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/go/packages"

	"github.com/clonegate/clonegate/mutate"
)

// hasLogic is false for a main that only calls its command line, and for a package with no function.
func hasLogic(p *packages.Package) bool {
	return p.Name != "main" && slices.ContainsFunc(p.GoFiles, func(file string) bool {
		return slices.ContainsFunc(must(parser.ParseFile(token.NewFileSet(), file, nil, 0)).Decls, func(d ast.Decl) bool {
			_, isFunc := d.(*ast.FuncDecl)
			return isFunc
		})
	})
}

var _ = It("The corpus has an entry in every package", func(ctx SpecContext) {
	covered := map[string]bool{}
	for _, entry := range must(mutate.List(ctx, mutate.Options{Dir: root, Corpus: "mutate/corpus"})) {
		covered[path.Dir(entry.File)] = true
	}
	var bare []string
	for _, p := range ours() {
		if dir := dirOf(p.PkgPath); !covered[dir] && hasLogic(p) {
			bare = append(bare, dir)
		}
	}
	Expect(bare).To(BeEmpty(), "add an entry to mutate/corpus for a rule of each")
})
