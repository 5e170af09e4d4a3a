package repospec

import (
	"fmt"
	"go/types"
	"strings"

	"golang.org/x/tools/go/packages"
)

// goLines lists what the packages that another module can import export.
func goLines() (lines []string) {
	var public []string
	for _, p := range ours() {
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.PkgPath)
		}
	}
	for _, p := range load(packages.NeedTypes, public...) {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					lines = append(lines, "go "+dirOf(p.PkgPath)+" "+line)
				}
			}
		}
	}
	return lines
}

func describe(object types.Object) (lines []string) {
	name := object.Name()
	spell := func(t types.Type) string {
		return types.TypeString(t, func(p *types.Package) string {
			if p == object.Pkg() {
				return ""
			}
			return dirOf(p.Path())
		})
	}
	signature := func(f types.Object) string { return strings.TrimPrefix(spell(unnamed(f.Type())), "func") }
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", name, spell(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{"var " + name + " " + spell(object.Type())}
	case *types.Func:
		return []string{"func " + name + signature(object)}
	case *types.TypeName:
		if object.IsAlias() {
			return []string{"type " + name + " = " + spell(types.Unalias(object.Type()))}
		}
	}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		lines = append(lines, "type "+name+" struct")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("type %s field %s %s", name, field.Name(), spell(field.Type())))
			}
		}
	} else {
		lines = append(lines, "type "+name+" "+spell(unnamed(object.Type().Underlying())))
	}
	for method := range object.Type().(*types.Named).Methods() {
		if method.Exported() {
			lines = append(lines, fmt.Sprintf("method (%s) %s%s", spell(method.Signature().Recv().Type()), method.Name(), signature(method)))
		}
	}
	return lines
}

// unnamed drops the names of a function's parameters and results, on which no caller depends.
func unnamed(t types.Type) types.Type {
	f, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var bare []*types.Var
		for v := range tuple.Variables() {
			bare = append(bare, types.NewParam(0, nil, "", v.Type()))
		}
		return types.NewTuple(bare...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(f.Params()), strip(f.Results()), f.Variadic())
}
