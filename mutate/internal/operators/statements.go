package operators

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// removeCall leaves panic, which a function may need as its last statement, and package sync,
// where the result is a hang or a race rather than a wrong answer.
func (m *maker) removeCall(statement ast.Stmt, call *ast.CallExpr) {
	callee := typeutil.Callee(m.info, call)
	if callee == types.Universe.Lookup("panic") || packageOf(callee) == "sync" {
		return
	}
	m.add(Call, m.span(statement), strings.Join(m.keepUsed(statement), "; "))
}

func packageOf(object types.Object) string {
	if object == nil || object.Pkg() == nil {
		return ""
	}
	return object.Pkg().Path()
}

func (m *maker) changeResults(statement *ast.ReturnStmt) {
	var results []types.Type
	if fields := m.signature().Results; fields != nil {
		for _, field := range fields.List {
			results = append(results, slices.Repeat([]types.Type{m.info.TypeOf(field.Type)}, max(1, len(field.Names)))...)
		}
	}
	if len(results) != len(statement.Results) || slices.Contains(results, nil) {
		return
	}
	fails := false
	for i, expr := range statement.Results {
		if types.Identical(results[i], types.Universe.Lookup("error").Type()) {
			results[i] = nil
			fails = m.dropError(statement, expr) || fails
		}
	}
	for i, expr := range statement.Results {
		// Callers do not look at the zero that goes with an error or a false.
		filler := m.isZero(expr) && (fails || len(results) > 1 && !isBasic(results[i], types.IsBoolean))
		if results[i] != nil && !filler {
			m.changeValue(statement, expr, results[i])
		}
	}
}

// dropError reports whether there was an error to drop. A call that gave it is still made.
func (m *maker) dropError(statement *ast.ReturnStmt, expr ast.Expr) bool {
	if m.isZero(expr) {
		return false
	}
	kept := m.keepUsed(expr)
	if call, ok := expr.(*ast.CallExpr); ok && !m.onlyMakesError(call) {
		kept = []string{"_ = " + m.text(call)}
	}
	m.replaceResult(Error, statement, expr, "nil", kept)
	return true
}

func (m *maker) onlyMakesError(call *ast.CallExpr) bool {
	callee := typeutil.Callee(m.info, call)
	return packageOf(callee) == "errors" || packageOf(callee) == "fmt"
}

func (m *maker) changeValue(statement *ast.ReturnStmt, expr ast.Expr, result types.Type) {
	zero, other := "", ""
	switch result.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		if _, generic := types.Unalias(result).(*types.TypeParam); !generic {
			zero = "nil"
		}
	}
	switch {
	case isBasic(result, types.IsBoolean) && m.info.Types[expr].Value == nil:
		if !hasOperator(expr) {
			m.add(Return, m.span(expr), "!"+m.text(expr))
		}
		return
	case isBasic(result, types.IsBoolean):
		zero, other = "false", "true"
	case isBasic(result, types.IsNumeric):
		zero, other = "0", "1"
	case isBasic(result, types.IsString):
		zero, other = `""`, `"mutant"`
	}
	value := zero
	if m.isZero(expr) {
		value = other
	}
	if value != "" {
		m.replaceResult(Return, statement, expr, value, m.keepUsed(expr))
	}
}

func (m *maker) isZero(expr ast.Expr) bool {
	switch typed := m.info.Types[expr]; {
	case typed.Value == nil:
		return typed.IsNil()
	case typed.Value.Kind() == constant.Bool:
		return !constant.BoolVal(typed.Value)
	case typed.Value.Kind() == constant.String:
		return constant.StringVal(typed.Value) == ""
	default:
		return constant.Sign(typed.Value) == 0
	}
}

func (m *maker) replaceResult(operator Operator, statement *ast.ReturnStmt, expr ast.Expr, value string, before []string) {
	whole, part := m.span(statement), m.span(expr)
	if len(before) == 0 {
		m.add(operator, part, value)
		return
	}
	m.add(operator, whole, strings.Join(before, "; ")+"; "+m.source[whole.Start:part.Start]+value+m.source[part.End:whole.End])
}

// keepUsed returns a statement for each local variable that only removed reads, since Go refuses an unused one.
func (m *maker) keepUsed(removed ast.Node) (statements []string) {
	declaration := m.stack[1]
	unread := map[token.Pos]bool{} // by position, which the clauses of a type switch share
	for node := range ast.Preorder(declaration) {
		if name, ok := node.(*ast.Ident); ok && !within(name.Pos(), removed) && m.info.Uses[name] == nil {
			unread[name.Pos()] = true
		}
	}
	ast.PreorderStack(declaration, nil, func(node ast.Node, stack []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && node != removed && m.info.Uses[name] != nil && !isAssigned(name, stack[len(stack)-1]) {
			delete(unread, m.info.Uses[name].Pos())
		}
		return node != removed
	})
	for node := range ast.Preorder(removed) {
		name, _ := node.(*ast.Ident)
		if variable, ok := m.info.Uses[name].(*types.Var); ok && variable.Kind() == types.LocalVar && unread[variable.Pos()] {
			delete(unread, variable.Pos())
			statements = append(statements, "_ = "+name.Name)
		}
	}
	return statements
}

func within(pos token.Pos, node ast.Node) bool { return node.Pos() <= pos && pos < node.End() }

func isAssigned(name *ast.Ident, parent ast.Node) bool {
	assignment, ok := parent.(*ast.AssignStmt)
	return ok && (assignment.Tok == token.ASSIGN || assignment.Tok == token.DEFINE) && slices.Contains(assignment.Lhs, ast.Expr(name))
}
