package eval

import (
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

func (m *Machine) eval(s *scope, n *syntax.Node) Value {
	if n = n.Unwrap(); n == nil {
		return nil
	}
	if m.spent(n) {
		return &Unknown{Node: n}
	}
	m.nesting++
	defer func() { m.nesting-- }()
	switch n.Type {
	case "identifier", "shorthand_property_identifier", "this":
		return m.variable(s, n.Text(), n)
	case "string":
		value, _ := n.StringValue()
		return value
	case "template_string":
		return m.template(s, n)
	case "number":
		if number, err := strconv.ParseFloat(n.Text(), 64); err == nil {
			return number
		}
	case "true", "false":
		return n.Type == "true"
	case "null":
		return Null{}
	case "undefined":
		return nil
	case "regex":
		return Regexp{n.Field("pattern").Text(), n.Field("flags").Text()}
	case "array":
		items, _ := m.list(s, n.Children)
		return array(items...)
	case "object":
		return m.objectLiteral(s, n)
	case "arrow_function", "function_expression", "generator_function":
		return m.function(s, n)
	case "class":
		return m.class(s, n)
	case "member_expression", "subscript_expression":
		return m.Get(m.eval(s, n.Field("object")), m.memberKey(s, n), n)
	case "meta_property", "import":
		return s.frame.module.meta
	case "call_expression":
		return m.callExpression(s, n)
	case "new_expression":
		class := m.eval(s, n.Field("constructor"))
		call := m.arguments(s, n)
		return each(class, func(class Value) Value { return m.construct(class, call) })
	case "assignment_expression":
		value := m.eval(s, n.Field("right"))
		m.assign(s, n.Field("left"), value)
		return value
	case "augmented_assignment_expression":
		value := m.binary(s, n, strings.TrimSuffix(n.Field("operator").Text(), "="))
		m.assign(s, n.Field("left"), value)
		return value
	case "update_expression":
		return m.update(s, n)
	case "binary_expression":
		return m.binary(s, n, n.Field("operator").Text())
	case "unary_expression":
		return m.unary(s, n)
	case "ternary_expression":
		var results []Value
		m.branch(s, n.Field("condition"), n.Field("consequence"), n.Field("alternative"), func(side *syntax.Node) {
			results = append(results, m.eval(s, side))
		})
		return join(results...)
	case "yield_expression":
		yielded := []Value{m.eval(s, n.Child(0))}
		if n.Token("*") != nil {
			yielded = elements(yielded[0], n)
		}
		if s.frame.yields = append(s.frame.yields, yielded...); len(s.frame.yields) > maxItems {
			s.frame.yields = []Value{m.giveUp(n)}
		}
	case "sequence_expression":
		var last Value
		for _, part := range n.Children {
			last = m.eval(s, part)
		}
		return last
	case "internal_module":
		m.namespace(s, n)
	}
	return &Unknown{Node: n}
}

func (m *Machine) template(s *scope, n *syntax.Node) Value {
	var result Value = ""
	from := n.Start + 1
	literal := func(to int) Value { return syntax.Unescape(string(n.File.Source[from:max(from, to)])) }
	for _, part := range n.Children {
		if part.Is("template_substitution") {
			result = operate("+", operate("+", result, literal(part.Start), n), m.eval(s, part.Child(0)), n)
			from = part.End
		}
	}
	return operate("+", result, literal(n.End-1), n)
}

// list evaluates elements or arguments, and returns with each value the expression behind it.
func (m *Machine) list(s *scope, nodes []*syntax.Node) (values []Value, origins []*syntax.Node) {
	for _, n := range nodes {
		if !n.Is("spread_element") {
			values, origins = append(values, m.eval(s, n)), append(origins, n)
			continue
		}
		for _, item := range elements(m.eval(s, n.Child(0)), n) {
			values, origins = append(values, item), append(origins, n)
		}
		if m.steps += len(values); len(values) > maxItems {
			return []Value{m.giveUp(n)}, []*syntax.Node{n}
		}
	}
	return values, origins
}

func (m *Machine) objectLiteral(s *scope, n *syntax.Node) Value {
	o := m.object()
	for _, part := range n.Children {
		switch part.Type {
		case "pair":
			m.set(o, m.key(s, part.Field("key")), m.eval(s, part.Field("value")))
		case "shorthand_property_identifier":
			o.Set(part.Text(), m.eval(s, part))
		case "method_definition":
			m.method(s, o, part)
		case "spread_element":
			m.spreadInto(o, m.eval(s, part.Child(0)))
		}
	}
	return o
}

func (m *Machine) update(s *scope, n *syntax.Node) Value {
	operand, operator := n.Field("argument"), n.Field("operator")
	before := m.eval(s, operand)
	if operand == nil || operator == nil {
		return &Unknown{Node: n}
	}
	after := operate(operator.Type[:1], before, 1.0, n)
	m.assign(s, operand, after)
	if operator.Start < operand.Start {
		return after
	}
	return before
}

func (m *Machine) unary(s *scope, n *syntax.Node) Value {
	operator := n.Field("operator").Text()
	return each(m.eval(s, n.Field("argument")), func(v Value) Value {
		number, isNumber := v.(float64)
		switch truthy, certain := truth(v); {
		case operator == "void":
			return nil
		case !certain:
		case operator == "!":
			return !truthy
		case operator == "typeof":
			return typeOf(v)
		case operator == "-" && isNumber:
			return -number
		case operator == "~" && isNumber:
			return float64(^int64(number))
		}
		return &Unknown{Node: n}
	})
}

func typeOf(v Value) string {
	switch v := v.(type) {
	case nil:
		return "undefined"
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case *Object:
		if v.Node != nil || v.Native != nil {
			return "function"
		}
	}
	return "object"
}

func (m *Machine) binary(s *scope, n *syntax.Node, operator string) Value {
	left := m.eval(s, n.Field("left"))
	switch operator {
	case "&&", "||", "??":
	case "in":
		return m.has(m.eval(s, n.Field("right")), left, n)
	default:
		return operate(operator, left, m.eval(s, n.Field("right")), n)
	}
	var results []Value
	needsRight := false
	for _, option := range Options(left) {
		truthy, certain := truth(option)
		stands := operator == "&&" && !truthy || operator == "||" && truthy || operator == "??" && !isNullish(option)
		if stands || !certain {
			results = append(results, option)
		}
		needsRight = needsRight || !stands || !certain
	}
	switch {
	case len(results) == 0:
		return m.eval(s, n.Field("right"))
	case needsRight || m.isSwitchedOff(s, n.Field("left"), n.Field("right")):
		m.maybe(n.Field("left"), operator != "&&", func() { results = append(results, m.eval(s, n.Field("right"))) })
	}
	return join(results...)
}

func operate(operator string, left, right Value, at *syntax.Node) Value {
	return each(left, func(left Value) Value {
		return each(right, func(right Value) Value {
			if !isUnknown(left) && !isUnknown(right) {
				if result := operateOnKnown(operator, left, right); result != nil {
					return result
				}
			}
			return &Unknown{Node: at}
		})
	})
}

func operateOnKnown(operator string, left, right Value) Value {
	switch operator {
	case "===", "!==":
		return (left == right) == (operator == "===")
	case "==", "!=":
		if isNullish(left) || isNullish(right) || typeOf(left) == typeOf(right) {
			return (left == right || isNullish(left) && isNullish(right)) == (operator == "==")
		}
	}
	a, leftIsNumber := left.(float64)
	b, rightIsNumber := right.(float64)
	if leftIsNumber && rightIsNumber {
		return map[string]Value{"+": a + b, "-": a - b, "*": a * b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[operator]
	}
	head, leftIsText := text(left)
	tail, rightIsText := text(right)
	if operator == "+" && leftIsText && rightIsText && len(head)+len(tail) <= maxStringBytes {
		return head + tail
	}
	return nil
}
