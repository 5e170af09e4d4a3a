package patch

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strings"
)

// goFile is parsed source.
type goFile struct {
	source string
	tree   *ast.File
	lines  *token.FileSet
}

func parseFile(source []byte) (*goFile, error) {
	lines := token.NewFileSet()
	tree, err := parser.ParseFile(lines, "", source, 0)
	return &goFile{string(source), tree, lines}, err
}

// run is one node, or several neighbours in one list.
type run []ast.Node

func (f *goFile) offset(pos token.Pos) int { return int(pos - f.tree.FileStart) }

func (f *goFile) span(r run) Span {
	span := Span{f.offset(r[0].Pos()), f.offset(r[len(r)-1].End())}
	// The parser drops carriage returns from a raw string, which leaves its End short.
	ast.Inspect(r[len(r)-1], func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Value[0] == '`' {
			start := f.offset(literal.Pos()) + 1
			span.End = max(span.End, start+strings.IndexByte(f.source[start:], '`')+1)
		}
		return true
	})
	return span
}

// SpanOf returns where a node of file stands in its source.
func SpanOf(file *ast.File, source string, node ast.Node) Span {
	return (&goFile{source: source, tree: file}).span(run{node})
}

func (f *goFile) text(r run) string {
	if len(r) == 0 {
		return ""
	}
	span := f.span(r)
	return f.source[span.Start:span.End]
}

// declaration is a function, or one spec of a type, var or const declaration.
type declaration struct {
	names []string // as `in` spells them
	node  ast.Node
	group *ast.GenDecl // nil for a function
}

func (f *goFile) declarations() (all []declaration) {
	for _, decl := range f.tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			all = append(all, declaration{names: []string{FunctionName(decl)}, node: decl})
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					all = append(all, declaration{[]string{spec.Name.Name}, spec, decl})
				case *ast.ValueSpec:
					var names []string
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
					all = append(all, declaration{names, spec, decl})
				}
			}
		}
	}
	return all
}

func (d declaration) isNamed(in string) bool {
	return slices.ContainsFunc(d.names, func(name string) bool { return bareName(name) == bareName(in) })
}

// whole includes the keyword of a spec that stands alone, so that `const limit = 3` can be found.
func (d declaration) whole() ast.Node {
	if d.group != nil && len(d.group.Specs) == 1 {
		return d.group
	}
	return d.node
}

// FunctionName spells a function or method as `in` does.
func FunctionName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	receiver, pointer := "", false
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if ident, ok := node.(*ast.Ident); ok {
			receiver = ident.Name
			break
		}
		_, star := node.(*ast.StarExpr)
		pointer = pointer || star
	}
	if pointer {
		receiver = "(*" + receiver + ")"
	}
	return receiver + "." + decl.Name.Name
}

// bareName makes (*Set[T]).Add and Set.Add the same name: a type has only one method called Add.
func bareName(name string) string {
	if open, end := strings.Index(name, "["), strings.LastIndex(name, "]"); open >= 0 && end > open {
		name = name[:open] + name[end+1:]
	}
	return strings.NewReplacer("(", "", ")", "", "*", "", " ", "").Replace(name)
}

var (
	nodeType  = reflect.TypeFor[ast.Node]()
	posType   = reflect.TypeFor[token.Pos]()
	groupType = reflect.TypeFor[*ast.CommentGroup]()
)

// slot is one child field of a node: a list, or a run of at most one node.
type slot struct {
	nodes  run
	isList bool
}

// split separates what a node says itself (operator, name, value) from its children.
// Layout and comments are in neither.
func split(node ast.Node) (own []any, children []slot) {
	if literal, ok := node.(*ast.BasicLit); ok {
		value := constant.MakeFromLiteral(literal.Value, literal.Kind, 0)
		if value.Kind() == constant.Unknown {
			return []any{literal.Kind, literal.Value}, nil
		}
		return []any{literal.Kind, value.ExactString()}, nil
	}
	value := reflect.ValueOf(node).Elem()
	own = []any{value.Type()}
	for i := range value.NumField() {
		field := value.Field(i)
		switch kind := field.Type(); {
		case kind == posType:
			// Only these two positions carry meaning: f(xs...) and type A = B.
			if name := value.Type().Field(i).Name; name == "Ellipsis" || name == "Assign" {
				own = append(own, field.Int() != 0)
			}
		case kind == groupType:
		case kind.Implements(nodeType):
			var child slot
			if !field.IsNil() {
				child.nodes = run{field.Interface().(ast.Node)}
			}
			children = append(children, child)
		case kind.Kind() == reflect.Slice:
			list := slot{isList: true}
			for j := range field.Len() {
				list.nodes = append(list.nodes, field.Index(j).Interface().(ast.Node))
			}
			children = append(children, list)
		case kind.Kind() != reflect.Pointer:
			own = append(own, field.Interface())
		}
	}
	return own, children
}

// equal compares syntax. Parentheses count only through the shape they give the tree.
func equal(a, b ast.Node) bool {
	a, b = unparen(a), unparen(b)
	if reflect.TypeOf(a) != reflect.TypeOf(b) {
		return false
	}
	ownA, childrenA := split(a)
	ownB, childrenB := split(b)
	return slices.Equal(ownA, ownB) && slices.EqualFunc(childrenA, childrenB, func(a, b slot) bool { return a.nodes.equal(b.nodes) })
}

func (r run) equal(other run) bool { return slices.EqualFunc(r, other, equal) }

func unparen(node ast.Node) ast.Node {
	if expr, ok := node.(ast.Expr); ok {
		return ast.Unparen(expr)
	}
	return node
}
