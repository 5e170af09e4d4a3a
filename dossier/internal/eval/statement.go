package eval

import (
	"slices"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// flow is how a statement ended. A throw counts as going on, since the app is taken to start.
type flow int

const (
	onward flow = iota
	continued
	broke
	returned
)

func (m *Machine) block(s *scope, statements []*syntax.Node) flow {
	for _, statement := range statements {
		if statement.Is("export_statement") {
			statement = statement.Field("declaration")
		}
		if statement.Is("function_declaration", "generator_function_declaration") {
			m.declare(s, statement.Field("name").Text(), m.function(s, statement))
		}
	}
	for _, statement := range statements {
		if ended := m.run(s, statement); ended != onward {
			return ended
		}
	}
	return onward
}

func (m *Machine) run(s *scope, n *syntax.Node) flow {
	if n == nil || m.spent(n) {
		return onward
	}
	m.nesting++
	defer func() { m.nesting-- }()
	switch n.Type {
	case "expression_statement":
		m.eval(s, n.Child(0))
	case "lexical_declaration", "variable_declaration":
		m.declaration(s, n)
	case "class_declaration", "abstract_class_declaration":
		m.class(s, n)
	case "enum_declaration":
		m.enum(s, n)
	case "internal_module":
		m.namespace(s, n)
	case "export_statement":
		m.export(s, n)
	case "statement_block":
		return m.block(s.child(), n.Children)
	case "ERROR", "else_clause", "finally_clause":
		return m.block(s, n.Children)
	case "labeled_statement":
		return m.run(s, n.Field("body"))
	case "if_statement":
		ended := returned
		m.branch(s, n.Field("condition"), n.Field("consequence"), n.Field("alternative"), func(side *syntax.Node) {
			ended = min(ended, m.run(s, side))
		})
		return ended
	case "switch_statement":
		return m.switchStatement(s.child(), n)
	case "for_in_statement":
		return m.forEach(s, n)
	case "for_statement", "while_statement", "do_statement":
		return m.loop(s.child(), n)
	case "try_statement":
		return max(m.run(s, n.Field("body")), m.run(s, n.Field("finalizer")))
	case "return_statement":
		s.frame.returns = append(s.frame.returns, m.eval(s, n.Child(0)))
		return returned
	case "break_statement":
		return broke
	case "continue_statement":
		return continued
	default:
		if n.Parent.Is("ERROR") || n.Role == "initializer" {
			m.eval(s, n)
		}
	}
	return onward
}

func (m *Machine) declaration(s *scope, n *syntax.Node) {
	for _, declarator := range n.Children {
		initial := declarator.Field("value")
		m.bind(s, declarator.Field("name"), m.eval(s, initial), func(name *syntax.Node, value Value) {
			if n.Is("lexical_declaration") {
				m.declare(s, name.Text(), value)
			} else if earlier := s.frame.top.vars[name.Text()]; earlier == nil {
				m.declare(s.frame.top, name.Text(), value)
			} else if initial != nil {
				m.write(earlier, value)
			}
		})
	}
}

// branch takes each side of a test that may be taken. A side may be nil.
func (m *Machine) branch(s *scope, test, yes, no *syntax.Node, take func(side *syntax.Node)) {
	truthy, certain := truth(m.eval(s, test))
	taken, passed := yes, no
	if !truthy {
		taken, passed = no, yes
	}
	if certain && !m.isSwitchedOff(s, test, passed) {
		take(taken)
		return
	}
	m.maybe(test, false, func() { take(yes) })
	m.maybe(test, true, func() { take(no) })
}

// isSwitchedOff reports whether code that makes calls is passed over only because of a module's
// constant or an option of the app's factory. Its routes are still the app's, under that condition.
func (m *Machine) isSwitchedOff(s *scope, test, passed *syntax.Node) bool {
	constant, calls := passed != nil, false
	// With an else, an option chooses between two ways to mount the same routes.
	optional := len(m.stack) > 0 && m.factories[m.stack[len(m.stack)-1]] && test != nil && test.Parent.Field("alternative") == nil
	test.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier", "this") {
			_, owner := s.find(n.Text())
			constant = constant && (owner == nil || owner == s.frame.module.scope || optional && owner == s.frame.top)
		}
		return constant
	})
	passed.Walk(func(n *syntax.Node) bool {
		calls = calls || constant && n.Is("call_expression") && len(n.Arguments()) > 0 && !n.Parent.Is("assignment_expression")
		return constant && !calls
	})
	return calls
}

func (m *Machine) switchStatement(s *scope, n *syntax.Node) flow {
	subject, cases := m.eval(s, n.Field("value")), n.Field("body").Items()
	runFrom := func(start int) flow {
		for _, clause := range cases[start:] {
			body := slices.DeleteFunc(slices.Clone(clause.Children), func(part *syntax.Node) bool { return part.Role == "value" })
			if ended := m.block(s, body); ended == broke {
				break
			} else if ended != onward {
				return ended
			}
		}
		return onward
	}
	chosen, doubtful := slices.IndexFunc(cases, func(c *syntax.Node) bool { return c.Is("switch_default") }), false
	for i, clause := range cases {
		if !clause.Is("switch_case") {
			continue
		}
		if matches, certain := truth(operate("===", subject, m.eval(s, clause.Field("value")), clause)); !certain {
			doubtful = true
			m.maybe(n.Field("value"), false, func() { runFrom(i) })
		} else if matches {
			chosen = i
			break
		}
	}
	if chosen >= 0 && !doubtful {
		return runFrom(chosen)
	} else if chosen >= 0 {
		m.maybe(n.Field("value"), false, func() { runFrom(chosen) })
	}
	return onward
}

func (m *Machine) forEach(s *scope, n *syntax.Node) flow {
	subject := m.eval(s, n.Field("right"))
	items := elements(subject, n.Field("right"))
	if n.Token("in") != nil {
		items, _ = m.entries(subject, n.Field("right"))
	}
	for _, item := range items {
		turn := s.child()
		m.bind(turn, n.Field("left"), item, func(name *syntax.Node, value Value) { m.declare(turn, name.Text(), value) })
		if ended := m.run(turn, n.Field("body")); ended == returned {
			return returned
		} else if ended == broke {
			break
		}
	}
	return onward
}

func (m *Machine) loop(s *scope, n *syntax.Node) flow {
	m.run(s, n.Field("initializer"))
	test, body := n.Field("condition"), n.Field("body")
	if test.Is("expression_statement") {
		test = test.Child(0)
	}
	for turn := range maxIterations {
		goesOn, certain := truth(m.eval(s, test))
		// A loop that waits for something, as while (true) does, is taken once.
		if !certain || test.Unwrap().Is("true") {
			m.maybe(nil, false, func() {
				m.eval(s, n.Field("increment"))
				m.run(s, body)
			})
			return onward
		}
		if !goesOn && (turn > 0 || !n.Is("do_statement")) {
			return onward
		}
		if ended := m.run(s, body); ended == returned {
			return returned
		} else if ended == broke {
			return onward
		}
		m.eval(s, n.Field("increment"))
	}
	if !n.Is("while_statement") {
		m.giveUp(n)
	}
	return onward
}

func (m *Machine) enum(s *scope, n *syntax.Node) {
	enum, members := m.object(), s.child()
	m.declare(s, n.Field("name").Text(), enum)
	var value Value = -1.0
	for _, member := range n.Field("body").Items() {
		name := member
		if member.Is("enum_assignment") {
			name, value = member.Field("name"), m.eval(members, member.Field("value"))
		} else {
			value = operate("+", value, 1.0, member)
		}
		enum.Set(name.Key(), value)
		m.declare(members, name.Key(), value)
	}
}

func (m *Machine) namespace(s *scope, n *syntax.Node) {
	inner := s.child()
	inner.exports = m.object()
	m.declare(s, n.Field("name").Text(), inner.exports)
	m.block(inner, n.Field("body").Items())
}
