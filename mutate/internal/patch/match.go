package patch

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// match is a run of nodes that a patch's find equals.
type match struct {
	nodes  run
	parent ast.Node // nil for a whole declaration
	in     declaration
}

// runs calls visit with every run of the given length inside d.
func (d declaration) runs(length int, visit func(match)) {
	if length == 1 {
		visit(match{nodes: run{d.whole()}, in: d})
	}
	for parent := range ast.Preorder(d.whole()) {
		_, children := split(parent)
		for _, child := range children {
			for i := 0; i+length <= len(child.nodes); i++ {
				visit(match{child.nodes[i : i+length], parent, d})
			}
		}
	}
}

func (f *goFile) matches(in string, wanted []fragment) (found []match) {
	seen := map[Span]bool{}
	for _, decl := range f.declarations() {
		if in != "" && !decl.isNamed(in) {
			continue
		}
		for _, reading := range wanted {
			decl.runs(len(reading.nodes), func(m match) {
				// (x) and the x inside it are one match.
				if _, wrapped := m.nodes[0].(*ast.ParenExpr); wrapped && len(m.nodes) == 1 {
					return
				}
				if m.nodes.equal(reading.nodes) && !seen[f.span(m.nodes)] {
					seen[f.span(m.nodes)] = true
					found = append(found, m)
				}
			})
		}
	}
	return found
}

func (f *goFile) matchOnce(p Patch) (match, error) {
	wanted, err := readings(p.Find)
	if err != nil {
		return match{}, &Mismatch{Reason: fmt.Sprintf("find is not Go: %v", err)}
	}
	found := f.matches(p.In, wanted)
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		mismatch := &Mismatch{Reason: fmt.Sprintf("find matches %d times in %s; include more of the code around it", len(found), p.In)}
		for _, m := range found[:min(len(found), maxCandidates)] {
			mismatch.Candidates = append(mismatch.Candidates, f.candidate(m))
		}
		return match{}, mismatch
	}
	reason := fmt.Sprintf("find matches nothing in %s", p.In)
	if !slices.ContainsFunc(f.declarations(), func(d declaration) bool { return d.isNamed(p.In) }) {
		reason = fmt.Sprintf("%s does not declare %s", p.File, p.In)
	}
	return match{}, &Mismatch{Reason: reason, Candidates: f.nearest(p.In, wanted[0])}
}

// nearest looks through the whole file, since code moves, but favours the named declaration.
func (f *goFile) nearest(in string, wanted fragment) []Candidate {
	best := newNearest(wanted.text)
	for _, decl := range f.declarations() {
		bonus := 0.0
		if decl.isNamed(in) {
			bonus = 0.25
		}
		for length := max(1, len(wanted.nodes)-1); length <= len(wanted.nodes)+1; length++ {
			decl.runs(length, func(m match) {
				if int(m.nodes[length-1].End()-m.nodes[0].Pos()) <= 4*len(wanted.text)+80 {
					best.consider(f.candidate(m), bonus)
				}
			})
		}
	}
	return best.found
}

func (f *goFile) candidate(m match) Candidate {
	return Candidate{Line: f.lines.PositionFor(m.nodes[0].Pos(), false).Line, In: m.in.names[0], Text: f.text(m.nodes)}
}

func (m match) sameAs(text string) bool {
	all, _ := readings(text)
	return slices.ContainsFunc(all, func(reading fragment) bool { return m.nodes.equal(reading.nodes) })
}

// replace writes text in the place of m, so that it means there what it means alone.
func (f *goFile) replace(m match, text string) Edit {
	span := f.span(m.nodes)
	text = strings.TrimSpace(text)
	all, _ := readings(text)
	if len(all) > 0 {
		text = all[0].text
	}
	if rest := strings.TrimLeft(f.source[span.End:], " \t"); text == "" && strings.HasPrefix(rest, ",") {
		span.End = len(f.source) - len(rest) + 1
	}
	if slices.ContainsFunc(all, m.needsParentheses) {
		text = "(" + text + ")"
	}
	if !strings.Contains(text, "`") {
		text = strings.ReplaceAll(text, "\n", "\n"+f.indentAt(span.Start))
	}
	return Edit{span, text}
}

func (m match) needsParentheses(replacement fragment) bool {
	if len(replacement.nodes) != 1 {
		return false
	}
	binary, isBinary := replacement.nodes[0].(*ast.BinaryExpr)
	switch replacement.nodes[0].(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
	default:
		return false
	}
	switch parent := m.parent.(type) {
	case *ast.BinaryExpr:
		onRight := parent.Y == m.nodes[0]
		if onRight && int(parent.Y.Pos()-parent.OpPos) == len(parent.Op.String()) {
			return true // a-b must not become a--c
		}
		return isBinary && (binary.Op.Precedence() < parent.Op.Precedence() || onRight && binary.Op.Precedence() == parent.Op.Precedence())
	case *ast.UnaryExpr, *ast.StarExpr:
		return true
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.TypeAssertExpr, *ast.CallExpr:
		return parent.Pos() == m.nodes[0].Pos()
	}
	return false
}

func (f *goFile) indentAt(offset int) string {
	line := f.source[strings.LastIndexByte(f.source[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// isInterior reports whether m lies in a function's body or in the value of a var or const.
func (m match) isInterior() bool {
	switch node := m.in.node.(type) {
	case *ast.FuncDecl:
		return node.Body != nil && m.nodes[0].Pos() >= node.Body.Pos()
	case *ast.ValueSpec:
		return len(node.Values) > 0 && m.nodes[0].Pos() >= node.Values[0].Pos()
	}
	return false
}
