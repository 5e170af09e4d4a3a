package patch

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Lost is a declaration that a fix removed, and that the broken code may need.
type Lost struct {
	Name    string // as `in` spells it
	Text    string
	Imports []string
}

// Declared returns the names that Go source declares, as `in` spells them less any (* and ).
func Declared(source []byte) (names []string) {
	if file, err := parseFile(source); err == nil {
		for _, decl := range file.declarations() {
			for _, name := range decl.names {
				names = append(names, bareName(name))
			}
		}
	}
	return names
}

// LostFrom returns the declarations of Go source whose names are not among those still declared.
func LostFrom(source []byte, still []string, packages Packages) (lost []Lost) {
	file, err := parseFile(source)
	if err != nil {
		return nil
	}
	none := &goFile{tree: &ast.File{Name: ast.NewIdent("")}}
	for _, decl := range file.declarations() {
		if name := bareName(decl.names[0]); !slices.Contains(still, name) {
			text := file.dedented(run{decl.node})
			if decl.group != nil {
				text = decl.group.Tok.String() + " " + text
			}
			lost = append(lost, Lost{name, text, file.importsFor(run{decl.node}, none, packages)})
		}
	}
	return lost
}

// Restore adds to p the lost declarations that it uses, however indirectly, and returns the rest.
func Restore(p *Patch, lost []Lost) []Lost {
	for {
		words := strings.FieldsFunc(p.Replace+" "+p.Declare, func(r rune) bool { return !token.IsIdentifier("_" + string(r)) })
		i := slices.IndexFunc(lost, func(l Lost) bool { return slices.Contains(words, l.Name[strings.LastIndex(l.Name, ".")+1:]) })
		if i < 0 {
			return lost
		}
		p.Declare = strings.TrimSpace(p.Declare + "\n\n" + lost[i].Text)
		p.Imports = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Imports, lost[i].Imports))))
		lost = slices.Concat(lost[:i], lost[i+1:])
	}
}
