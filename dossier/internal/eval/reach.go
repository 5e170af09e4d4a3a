package eval

import (
	"cmp"
	"slices"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

const maxReached = 400

// Innermost returns the function that v is, looking inside wrappers such as asyncHandler(fn), or nil.
func Innermost(v Value) *Object {
	for _, option := range Options(v) {
		fn, _ := option.(*Object)
		if unknown, ok := option.(*Unknown); ok {
			fn = unknown.Wraps
		}
		for range maxRecursion {
			if fn != nil && fn.Wraps != nil {
				fn = fn.Wraps
			}
		}
		if fn != nil && fn.Node != nil {
			return fn
		}
	}
	return nil
}

// Reach returns the functions that v is or refers to by name, directly or through others, nearest first.
func (m *Machine) Reach(v Value) []*syntax.Node {
	start := Innermost(v)
	if start == nil {
		return nil
	}
	queue, reached := []*Object{start}, []*syntax.Node{start.Node}
	for i := 0; i < len(queue) && len(queue) < maxReached; i++ {
		for _, next := range m.referencesOf(queue[i]) {
			if !slices.Contains(reached, next.Node) {
				queue, reached = append(queue, next), append(reached, next.Node)
			}
		}
	}
	return reached
}

func (m *Machine) referencesOf(fn *Object) []*Object {
	if known, ok := m.references[fn]; ok {
		return known
	}
	var found []*Object
	body := fn.Node.Field("body")
	if fn.isClass() {
		body = nil
	}
	body.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier", "member_expression", "shorthand_property_identifier") && n.Role != "object" {
			if target := Innermost(m.lookUp(fn, n)); target.IsFunction() {
				found = append(found, target)
			}
		}
		return true
	})
	m.references[fn] = found
	return found
}

// lookUp finds what a name such as this.users.create means inside fn.
func (m *Machine) lookUp(fn *Object, n *syntax.Node) Value {
	switch {
	case n.Is("member_expression"):
		if owner := m.lookUp(fn, n.Field("object").Unwrap()); owner != nil {
			return m.Get(owner, n.Field("property").Text(), n)
		}
	case n.Is("new_expression"), n.Is("call_expression") && len(n.Arguments()) == 1:
		// new Service(), or container.get(Service)
		if class, _ := m.lookUp(fn, cmp.Or(n.Field("constructor"), n.Field("arguments").Child(0))).(*Object); class.isClass() {
			return m.inject(class, n)
		}
	case n.Is("identifier") && n.Role == "object" && localInstance(fn.Node, n) != nil:
		return m.lookUp(fn, localInstance(fn.Node, n))
	case n.Is("this") && fn.this != nil:
		return fn.this
	case n.Is("identifier", "shorthand_property_identifier", "this"):
		found, _ := fn.scope.find(n.Text())
		if found == nil {
			return nil
		}
		value := m.read(found, nil)
		// In an unbound method, this is an instance of the class.
		if class, _ := value.(*Object); n.Is("this") && class.isClass() && fn.Node.Token("static") == nil {
			return m.inject(class, n)
		}
		return value
	}
	return nil
}

// localInstance returns the call or construction that an earlier statement of fn assigns to name.
func localInstance(fn, name *syntax.Node) *syntax.Node {
	for block := name.Enclosing("statement_block"); block != nil && block.Start > fn.Start; block = block.Enclosing("statement_block") {
		for _, statement := range block.Children {
			declarator := statement.First("variable_declarator")
			if value := declarator.Field("value").Unwrap(); statement.End <= name.Start &&
				value.Is("new_expression", "call_expression") && declarator.Field("name").Text() == name.Text() {
				return value
			}
		}
	}
	return nil
}

// Delegates returns the host objects to which a function hands its arguments on, as (req, res, next) => router(req, res, next) does.
func (m *Machine) Delegates(v Value) []*Object {
	fn, _ := v.(*Object)
	if !fn.IsFunction() {
		return nil
	}
	var found []*Object
	fn.Node.Field("body").Walk(func(n *syntax.Node) bool {
		if !n.Is("call_expression") || len(n.Arguments()) < 2 {
			return true
		}
		callee := n.Field("function")
		if callee.Field("property").Text() == "handle" {
			callee = callee.Field("object")
		}
		target := m.lookUp(fn, callee)
		if _, loads := callee.Specifier(); loads {
			target = m.eval(fn.scope, callee)
		}
		if o, _ := target.(*Object); o != nil && HostOf(o) != nil {
			found = append(found, o)
		}
		return true
	})
	return found
}
