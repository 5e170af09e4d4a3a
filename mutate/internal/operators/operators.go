// Package operators makes the mutants of a Go file: small changes that a test ought to notice.
package operators

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/mutate/internal/patch"
)

// Operator is a kind of change.
type Operator string

// The operators.
const (
	Boundary   Operator = "boundary"
	Negation   Operator = "negation"
	Logic      Operator = "logic"
	Arithmetic Operator = "arithmetic"
	Call       Operator = "call"
	Return     Operator = "return"
	Error      Operator = "error"
)

// Mutant is one change inside a function. Nearly all compile; one that divides by a constant zero, say, does not.
type Mutant struct {
	Operator Operator
	In       string // the enclosing declaration
	patch.Edit
}

type swap struct {
	operator Operator
	to       token.Token
}

var swaps = map[token.Token][]swap{
	token.LSS: {{Boundary, token.LEQ}, {Negation, token.GEQ}},
	token.LEQ: {{Boundary, token.LSS}, {Negation, token.GTR}},
	token.GTR: {{Boundary, token.GEQ}, {Negation, token.LEQ}},
	token.GEQ: {{Boundary, token.GTR}, {Negation, token.LSS}},
	token.EQL: {{Negation, token.NEQ}},
	token.NEQ: {{Negation, token.EQL}},

	token.ADD: {{Arithmetic, token.SUB}}, token.ADD_ASSIGN: {{Arithmetic, token.SUB_ASSIGN}},
	token.SUB: {{Arithmetic, token.ADD}}, token.SUB_ASSIGN: {{Arithmetic, token.ADD_ASSIGN}},
	token.MUL: {{Arithmetic, token.QUO}}, token.MUL_ASSIGN: {{Arithmetic, token.QUO_ASSIGN}},
	token.QUO: {{Arithmetic, token.MUL}}, token.QUO_ASSIGN: {{Arithmetic, token.MUL_ASSIGN}},
	token.REM: {{Arithmetic, token.MUL}}, token.REM_ASSIGN: {{Arithmetic, token.MUL_ASSIGN}},
	token.INC: {{Arithmetic, token.DEC}}, token.DEC: {{Arithmetic, token.INC}},
}

// maker collects the mutants of one file.
type maker struct {
	file    *ast.File
	info    *types.Info
	source  string
	stack   []ast.Node // what encloses the node in hand, from the file inwards
	mutants []Mutant
}

// Mutants returns those of a file, in the order of its source. The file must be parsed with comments.
// Generated files have none, nor has code that a mutate:ignore comment marks.
func Mutants(file *ast.File, info *types.Info, source []byte) []Mutant {
	if ast.IsGenerated(file) {
		return nil
	}
	m := &maker{file: file, info: info, source: string(source)}
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if m.stack = stack; m.signature() != nil {
			m.visit(node)
		}
		return true
	})
	ignored := m.ignored()
	mutants := slices.DeleteFunc(m.mutants, func(mutant Mutant) bool {
		return slices.ContainsFunc(ignored, func(span patch.Span) bool { return span.Start <= mutant.Start && mutant.Start < span.End })
	})
	slices.SortStableFunc(mutants, func(a, b Mutant) int { return a.Start - b.Start })
	return mutants
}

func (m *maker) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.LAND || node.Op == token.LOR {
			m.swapLogic(node)
		} else if node.Op != token.ADD || !m.is(node, types.IsString) {
			m.swapToken(node.OpPos, node.Op)
		}
	case *ast.AssignStmt:
		if !m.is(node.Lhs[0], types.IsString) {
			m.swapToken(node.TokPos, node.Tok)
		}
	case *ast.IncDecStmt:
		m.swapToken(node.TokPos, node.Tok)
	case *ast.UnaryExpr:
		if operator := map[token.Token]Operator{token.NOT: Negation, token.SUB: Arithmetic}[node.Op]; operator != "" {
			m.add(operator, m.between(node.OpPos, node.OpPos+1), "")
		}
	case *ast.IfStmt:
		if !hasOperator(node.Cond) {
			m.add(Negation, m.span(node.Cond), "!"+m.text(node.Cond))
		}
	case *ast.ExprStmt:
		if call, ok := node.X.(*ast.CallExpr); ok {
			m.removeCall(node, call)
		}
	case *ast.DeferStmt:
		m.removeCall(node, node.Call)
	case *ast.ReturnStmt:
		m.changeResults(node)
	}
}

func hasOperator(expr ast.Expr) bool {
	switch ast.Unparen(expr).(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr:
		return true
	}
	return false
}

func (m *maker) swapToken(at token.Pos, from token.Token) {
	span := m.between(at, at+token.Pos(len(from.String())))
	for _, swap := range swaps[from] {
		text := swap.to.String()
		if strings.ContainsAny(m.source[span.End:min(span.End+1, len(m.source))], "+-*/") {
			text += " " // a**p must not become a/*p
		}
		m.add(swap.operator, span, text)
	}
}

// swapLogic adds the parentheses that keep the expression's shape, since && binds tighter than ||.
func (m *maker) swapLogic(node *ast.BinaryExpr) {
	is := func(node ast.Node, op token.Token) bool {
		binary, ok := node.(*ast.BinaryExpr)
		return ok && binary.Op == op
	}
	operator := m.between(node.OpPos, node.OpPos+2)
	whole := m.span(node)
	rest := m.source[operator.End:whole.End]
	switch {
	case node.Op == token.LAND && is(m.stack[len(m.stack)-1], token.LAND):
		m.add(Logic, whole, "("+m.text(node.X)+" ||"+rest+")")
	case node.Op == token.LAND:
		m.add(Logic, operator, "||")
	case is(node.X, token.LOR):
		m.add(Logic, whole, "("+m.text(node.X)+") &&"+rest)
	default:
		m.add(Logic, operator, "&&")
	}
}

func (m *maker) add(operator Operator, span patch.Span, text string) {
	m.mutants = append(m.mutants, Mutant{operator, m.enclosingName(), patch.Edit{Span: span, Text: text}})
}

func (m *maker) enclosingName() string {
	for _, node := range m.stack {
		switch node := node.(type) {
		case *ast.FuncDecl:
			return patch.FunctionName(node)
		case *ast.ValueSpec:
			return node.Names[0].Name
		}
	}
	return ""
}

// signature is that of the innermost function whose body holds the node in hand, or nil.
func (m *maker) signature() *ast.FuncType {
	for i := len(m.stack) - 1; i > 0; i-- {
		if _, isBody := m.stack[i].(*ast.BlockStmt); !isBody {
			continue
		}
		switch function := m.stack[i-1].(type) {
		case *ast.FuncDecl:
			return function.Type
		case *ast.FuncLit:
			return function.Type
		}
	}
	return nil
}

func (m *maker) is(expr ast.Expr, kind types.BasicInfo) bool {
	return isBasic(m.info.TypeOf(expr), kind)
}

func isBasic(t types.Type, kind types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func (m *maker) between(start, end token.Pos) patch.Span {
	return patch.Span{Start: int(start - m.file.FileStart), End: int(end - m.file.FileStart)}
}

func (m *maker) span(node ast.Node) patch.Span { return patch.SpanOf(m.file, m.source, node) }

func (m *maker) text(node ast.Node) string {
	span := m.span(node)
	return m.source[span.Start:span.End]
}

// ignored returns what mutate:ignore comments mark: their own line if it has code, and otherwise
// the next line, or the whole function whose documentation they are in.
func (m *maker) ignored() (spans []patch.Span) {
	for _, group := range m.file.Comments {
		for _, comment := range group.List {
			if !strings.HasPrefix(strings.TrimLeft(comment.Text, "/ "), "mutate:ignore") {
				continue
			}
			at := m.span(comment).Start
			marked := patch.Span{Start: strings.LastIndexByte(m.source[:at], '\n') + 1, End: at}
			if strings.TrimSpace(m.source[marked.Start:at]) == "" {
				_, rest, _ := strings.Cut(m.source[m.span(group.List[len(group.List)-1]).Start:], "\n")
				line, _, _ := strings.Cut(rest, "\n")
				marked.End = len(m.source) - len(rest) + len(line)
			}
			for _, decl := range m.file.Decls {
				if function, ok := decl.(*ast.FuncDecl); ok && function.Doc == group {
					marked = m.span(function)
				}
			}
			spans = append(spans, marked)
		}
	}
	return spans
}
