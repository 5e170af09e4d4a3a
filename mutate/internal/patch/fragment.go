package patch

import (
	"errors"
	"go/ast"
	"go/scanner"
	"strings"
)

// fragment is one reading of a piece of Go that is less than a file.
type fragment struct {
	nodes run
	text  string // without the comments around it
}

// surroundings are the places where a fragment may stand. Depth counts the last children to
// descend through, from the wrapping declaration to the node whose last list holds the fragment.
var surroundings = []struct {
	before, after string
	depth         int
}{
	{"func _() {\n", "\n}", 1},                    // statements, and an expression among them
	{"var _ = _{\n", "\n}", 2},                    // elements, each with its comma
	{"var _ = _{\n", ",\n}", 2},                   // elements or arguments; an expression
	{"func _() { switch {\n", "\n}}", 3},          // case clauses
	{"func _() { select {\n", "\n}}", 3},          // select clauses
	{"type _ struct {\n", "\n}", 3},               // fields
	{"type _ interface {\n", "\n}", 3},            // methods
	{"var (\n", "\n)", 0}, {"type (\n", "\n)", 0}, // specs
	{"", "", -1}, // whole declarations
}

// readings parses text in every surrounding that takes it.
func readings(text string) (all []fragment, err error) {
	text = strings.TrimSpace(text)
	for _, around := range surroundings {
		file, problem := parseFile([]byte("package p\n" + around.before + text + around.after))
		if problem != nil {
			var list scanner.ErrorList
			if err == nil && errors.As(problem, &list) {
				err = errors.New(list[0].Msg)
			}
			continue
		}
		nodes := descend(file.tree, around.depth)
		// Text such as "} else {" can close the wrapper and open another; it is not a fragment.
		start := len("package p\n" + around.before)
		if len(nodes) == 0 || file.span(nodes).Start < start || file.span(nodes).End > start+len(text) {
			continue
		}
		all = append(all, fragment{nodes, file.text(nodes)})
		if statement, ok := nodes[0].(*ast.ExprStmt); ok && len(nodes) == 1 {
			all = append(all, fragment{run{statement.X}, file.text(nodes)})
		}
	}
	if len(all) > 0 {
		return all, nil
	}
	if err == nil {
		err = errors.New("it holds no code")
	}
	return nil, err
}

func descend(file *ast.File, depth int) (nodes run) {
	for _, decl := range file.Decls {
		nodes = append(nodes, decl)
	}
	for range depth + 1 {
		if len(nodes) != 1 {
			return nil
		}
		_, children := split(nodes[0])
		if len(children) == 0 {
			return nil
		}
		nodes = children[len(children)-1].nodes
	}
	return nodes
}

// CheckFind says why text cannot be matched as Go syntax, if it cannot.
func CheckFind(text string) error {
	_, err := readings(text)
	return err
}
