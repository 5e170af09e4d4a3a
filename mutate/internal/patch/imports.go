package patch

import (
	"fmt"
	"go/ast"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Packages answers questions about imports. It is asked only when a patch changes which packages a file uses.
type Packages interface {
	// Name returns the name that the package at path declares.
	Name(path string) string
	// Find returns the path of a package that the file could import as name to get symbols, or "".
	Find(name string, symbols []string) string
}

// qualifiers maps each name that is used as in `name.Symbol`, and not declared in the file, to its symbols.
func (f *goFile) qualifiers() map[string][]string { return qualifiersOf(f.tree) }

func qualifiersOf(roots ...ast.Node) map[string][]string {
	used := map[string][]string{}
	for _, root := range roots {
		for node := range ast.Preorder(root) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
					used[name.Name] = append(used[name.Name], selector.Sel.Name)
				}
			}
		}
	}
	return used
}

func importPath(spec *ast.ImportSpec) string {
	unquoted, _ := strconv.Unquote(spec.Path.Value)
	return unquoted
}

func (f *goFile) importNamed(name string, packages Packages) *ast.ImportSpec {
	// A path's last element is nearly always the name, and costs nothing to look up.
	for _, nameOf := range []func(string) string{path.Base, packages.Name} {
		for _, spec := range f.tree.Imports {
			if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && nameOf(importPath(spec)) == name {
				return spec
			}
		}
	}
	return nil
}

// mendImports adds the imports that the patches need, and blanks those they orphan.
// A blank import keeps the package's init, so the patch changes nothing else.
func mendImports(original *goFile, source []byte, stated []string, packages Packages) (mended []byte, gained bool) {
	patched, err := parseFile(source)
	if err != nil {
		return source, false
	}
	before, after := original.qualifiers(), patched.qualifiers()
	var edits []Edit
	for name := range before {
		if after[name] != nil || name == "C" {
			continue
		}
		if spec := patched.importNamed(name, packages); spec != nil {
			edits = append(edits, Edit{patched.span(run{spec}), "_ " + spec.Path.Value})
		}
	}
	added := ""
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] != nil {
			continue
		}
		from := statedPath(name, stated, packages)
		if from == "" {
			from = packages.Find(name, after[name])
		}
		if from != "" {
			added += fmt.Sprintf("; import %s %q", name, from)
		}
	}
	// On the package clause's line, so that line numbers in messages stay true.
	end := patched.offset(patched.tree.Name.End())
	result, _ := splice(source, append(edits, Edit{Span{end, end}, added}))
	return result.Source, added != ""
}

func statedPath(name string, stated []string, packages Packages) string {
	for _, line := range stated {
		fields := strings.Fields(strings.ReplaceAll(line, `"`, ""))
		if len(fields) == 2 && fields[0] == name || len(fields) == 1 && packages.Name(fields[0]) == name {
			return fields[len(fields)-1]
		}
	}
	return ""
}
