package patch

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// copyStatements readies statements to stand in a function beside the ones that they were copied from.
// If they are its body, signature names its parameters and results. The block is nil if text is not statements.
func copyStatements(text string, number int, signature []string) (string, *ast.BlockStmt) {
	const before, after = "package p; func _() {", "\n}"
	file, err := parseFile([]byte(before + text + after))
	if err != nil || len(file.tree.Decls) != 1 {
		return "", nil
	}
	block := file.tree.Decls[0].(*ast.FuncDecl).Body
	edits := slices.Concat(file.loopCounters(block), file.newLabels(block, number), file.reassignments(block, signature))
	return file.edited(Span{len(before), len(file.source) - 1}, edits), block
}

func (f *goFile) loopCounters(root ast.Node) (edits []Edit) {
	for node := range ast.Preorder(root) {
		// A range loop ends by itself.
		if loop, ok := node.(*ast.ForStmt); ok {
			start := f.offset(loop.Body.Lbrace) + 1
			edits = append(edits, Edit{Span{start, start}, countLoop})
		}
	}
	return edits
}

// newLabels renames the labels that block declares, since a function can have each only once.
func (f *goFile) newLabels(block *ast.BlockStmt, number int) (edits []Edit) {
	var declared, all []*ast.Ident
	for node := range ast.Preorder(block) {
		if statement, ok := node.(*ast.LabeledStmt); ok {
			declared, all = append(declared, statement.Label), append(all, statement.Label)
		} else if branch, ok := node.(*ast.BranchStmt); ok && branch.Label != nil {
			all = append(all, branch.Label)
		}
	}
	for _, label := range all {
		if slices.ContainsFunc(declared, func(other *ast.Ident) bool { return other.Name == label.Name }) {
			edits = append(edits, Edit{f.span(run{label}), fmt.Sprint(label.Name, switches, number)})
		}
	}
	return edits
}

// reassignments keep `n, err := f()` assigning to the function's own err, which in a block it would hide.
func (f *goFile) reassignments(block *ast.BlockStmt, signature []string) (edits []Edit) {
	for _, statement := range block.List {
		for labeled, ok := statement.(*ast.LabeledStmt); ok; labeled, ok = statement.(*ast.LabeledStmt) {
			statement = labeled.Stmt
		}
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok || assignment.Tok != token.DEFINE {
			continue
		}
		end := f.span(run{assignment}).End
		for _, target := range assignment.Lhs {
			if name := f.text(run{target}); name != "_" && slices.Contains(signature, name) {
				temporary := fmt.Sprint(switches, target.Pos())
				edits = append(edits, Edit{f.span(run{target}), temporary}, Edit{Span{end, end}, "; " + name + " = " + temporary})
			}
		}
	}
	return edits
}
