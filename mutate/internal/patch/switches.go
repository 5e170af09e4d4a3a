package patch

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
)

const (
	switches  = "_mutate" // the name that the package of switches is imported under
	countLoop = switches + ".Loop();"
	// The copy of the code for a mutant stands between these, so that an error can be traced to it.
	copyStart, copyEnd = "/*mutate:copy ", "/*mutate:end*/"
)

// Mutant is the edits that one mutant makes in a file. Its Number is above 0.
type Mutant struct {
	Number int
	Edits  []Edit
}

// Switch returns Go source that holds all the mutants, each behind a switch of the package at importPath.
// The smallest condition, statement or function body around an edit is copied, and the copy is edited:
//
//	if On(7) { total -= tax } else { total += tax }
//
// Text is only added, and lines keep their numbers. Mutants that edit anything but a function's body are refused.
func Switch(source []byte, mutants []Mutant, importPath string) (switched []byte, refused []int) {
	file, err := parseFile(source)
	var additions []addition
	for _, mutant := range mutants {
		var found []addition
		if err == nil {
			found = file.switchesFor(mutant)
		}
		if found == nil {
			refused = append(refused, mutant.Number)
		}
		additions = append(additions, found...)
	}
	if len(additions) == 0 {
		return source, refused
	}
	additions = append(additions, addition{at: file.offset(file.tree.Name.End()), text: fmt.Sprintf("; import %s %q", switches, importPath)})
	for _, edit := range file.loopCounters(file.tree) {
		additions = append(additions, addition{at: edit.Start, text: edit.Text})
	}
	slices.SortStableFunc(additions, func(a, b addition) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.rank, b.rank)) })
	done := 0
	for _, added := range additions {
		switched = append(append(switched, source[done:added.at]...), added.text+file.lineDirective(added.at)...)
		done = added.at
	}
	return append(switched, source[done:]...), refused
}

// MutantAt returns the number of the mutant whose copy holds an offset of switched source, or 0.
func MutantAt(switched []byte, offset int) int {
	before := switched[:min(offset, len(switched))]
	start := bytes.LastIndex(before, []byte(copyStart))
	if start < 0 || start < bytes.LastIndex(before, []byte(copyEnd)) {
		return 0
	}
	digits, _, _ := bytes.Cut(switched[start+len(copyStart):], []byte("*"))
	number, _ := strconv.Atoi(string(digits))
	return number
}

// addition is text to put in before an offset. Of those at one offset, the lowest rank comes first.
type addition struct {
	at   int
	rank int
	text string
}

const (
	closes = iota - 1
	standsWhole
	opens
)

func (f *goFile) lineDirective(offset int) string {
	position := f.lines.Position(f.tree.FileStart + token.Pos(offset))
	return fmt.Sprintf("/*line :%d:%d*/", position.Line, max(position.Column, 1))
}

// switchesFor returns nil if one of the mutant's edits cannot be switched.
func (f *goFile) switchesFor(mutant Mutant) (additions []addition) {
	var sites []site
	for _, edit := range mutant.Edits {
		found := f.switchAround(edit.Span, mutant)
		if found.additions == nil {
			return nil
		}
		sites = append(sites, found)
	}
	// A copy has all the edits that lie in it, so a site inside another is not needed.
	slices.SortFunc(sites, func(a, b site) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	done := 0
	for _, found := range sites {
		if found.Start >= done {
			additions, done = append(additions, found.additions...), found.End
		}
	}
	return additions
}

// site is the code that is copied for an edit, and what that adds to the file.
type site struct {
	Span
	additions []addition
}

func (f *goFile) switchAround(span Span, mutant Mutant) site {
	on := fmt.Sprintf("%s.On(%d)", switches, mutant.Number)
	test := on
	var mark []addition
	path := f.enclosing(span)
	for i := len(path) - 1; i >= 2; i-- {
		node, parent := path[i], path[i-1]
		whole := f.span(run{node})
		switch function := functionOf(node, parent); {
		case isCondition(node, path[:i]):
			text := f.edited(whole, mutant.Edits)
			if _, err := parser.ParseExpr(text); err == nil {
				// A comparison has no type of its own, so it suits a condition of any boolean type.
				open := fmt.Sprintf("(%s == true && (%s) || %s.Active != %d && (", on, f.asCopy(text, whole, mutant), switches, mutant.Number)
				return site{whole, []addition{{whole.Start, opens, open}, {whole.End, closes, "))"}}}
			}
		case isListed(node, parent):
			text, statements := copyStatements(f.edited(whole, mutant.Edits), mutant.Number, nil)
			if statements != nil && canWrap(node.(ast.Stmt)) && canWrap(statements.List...) {
				open := fmt.Sprintf("if %s {%s} else {", test, f.asCopy(text, whole, mutant))
				return site{whole, append(mark, addition{whole.Start, opens, open}, addition{whole.End, closes, "}"})}
			}
			// The switch will stand further out, where it does not show that this statement was reached.
			if _, labeled := node.(*ast.LabeledStmt); mark == nil && !labeled {
				mark, test = []addition{{whole.Start, standsWhole, on + ";"}}, fmt.Sprintf("%s.Active == %d", switches, mutant.Number)
			}
		case function != nil && span.Start > whole.Start && span.End < whole.End:
			inside := Span{whole.Start + 1, whole.End - 1}
			text, statements := copyStatements(f.edited(inside, mutant.Edits), mutant.Number, signatureNames(parent, function))
			if statements == nil {
				return site{}
			}
			if function.Results.NumFields() == 0 {
				text += "return\n"
			}
			branch := fmt.Sprintf("if %s {%s};", test, f.asCopy(text, inside, mutant))
			return site{whole, append(mark, addition{inside.Start, standsWhole, branch})}
		}
	}
	return site{}
}

func (f *goFile) asCopy(text string, of Span, mutant Mutant) string {
	return fmt.Sprintf("%s%d*/%s%s%s", copyStart, mutant.Number, f.lineDirective(of.Start), text, copyEnd)
}

// enclosing returns the nodes that hold span, from the file inwards.
func (f *goFile) enclosing(span Span) (path []ast.Node) {
	ast.PreorderStack(f.tree, nil, func(node ast.Node, stack []ast.Node) bool {
		holds := f.offset(node.Pos()) <= span.Start && span.End <= f.offset(node.End())
		if holds {
			path = append(slices.Clone(stack), node)
		}
		return holds
	})
	return path
}

// edited returns the text of span, with those of the edits that lie in it.
func (f *goFile) edited(span Span, edits []Edit) string {
	var inside []Edit
	for _, edit := range edits {
		if span.Start <= edit.Start && edit.End <= span.End {
			inside = append(inside, Edit{Span{edit.Start - span.Start, edit.End - span.Start}, edit.Text})
		}
	}
	result, _ := splice([]byte(f.source[span.Start:span.End]), inside)
	return string(result.Source)
}

func isCondition(node ast.Node, ancestors []ast.Node) bool {
	switch parent := ancestors[len(ancestors)-1].(type) {
	case *ast.IfStmt:
		return parent.Cond == node
	case *ast.ForStmt:
		return parent.Cond == node
	case *ast.CaseClause:
		_, isExpr := node.(ast.Expr)
		statement, isSwitch := ancestors[len(ancestors)-3].(*ast.SwitchStmt)
		return isExpr && isSwitch && statement.Tag == nil
	}
	return false
}

// isListed reports whether node is one of a block's or a clause's statements.
func isListed(node, parent ast.Node) bool {
	switch node.(type) {
	case *ast.CaseClause, *ast.CommClause, ast.Expr:
		return false
	}
	switch parent := parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return true
	case *ast.CommClause:
		return parent.Comm != node
	}
	return false
}

// functionOf returns the signature of the function whose body node is, or nil.
func functionOf(node, parent ast.Node) *ast.FuncType {
	if _, isBlock := node.(*ast.BlockStmt); isBlock {
		switch parent := parent.(type) {
		case *ast.FuncDecl:
			return parent.Type
		case *ast.FuncLit:
			return parent.Type
		}
	}
	return nil
}

func signatureNames(function ast.Node, signature *ast.FuncType) (names []string) {
	lists := []*ast.FieldList{signature.Params, signature.Results}
	if method, ok := function.(*ast.FuncDecl); ok {
		lists = append(lists, method.Recv)
	}
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// canWrap reports whether the statements mean the same in a block of their own.
func canWrap(statements ...ast.Stmt) bool {
	return !slices.ContainsFunc(statements, func(statement ast.Stmt) bool {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			return statement.Tok == token.DEFINE
		case *ast.BranchStmt:
			return statement.Tok == token.FALLTHROUGH
		case *ast.DeclStmt, *ast.LabeledStmt:
			return true
		}
		return false
	})
}
