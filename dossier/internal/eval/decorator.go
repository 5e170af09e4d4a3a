package eval

import (
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// decorate runs the decorators that the repo itself defines, as TypeScript's experimentalDecorators
// does: the methods' first, then the class's, each from the innermost outwards.
func (m *Machine) decorate(s *scope, class, prototype *Object) {
	apply := func(decorators []*syntax.Node, args ...Value) {
		for _, decorator := range slices.Backward(decorators) {
			if !decorator.Is("decorator") {
				continue
			}
			if fn, _ := m.eval(s, decorator.Child(0)).(*Object); fn.IsFunction() {
				m.Invoke(fn, &Call{Node: decorator, Args: args})
			}
		}
	}
	var pending []*syntax.Node
	for _, member := range class.Node.Field("body").Items() {
		if member.Is("decorator") {
			pending = append(pending, member)
			continue
		}
		target, name := prototype, member.Field("name").Key()
		if member.Token("static") != nil {
			target = class
		}
		if own := target.props[name]; own != nil && member.Is("method_definition") && len(pending) > 0 {
			apply(pending, target, name, m.object().Set("value", own.value))
		} else if member.Is("public_field_definition") {
			apply(member.Children, target, name)
		}
		pending = nil
	}
	apply(class.Node.Children, class)
	if parent := class.Node.Parent; parent.Is("export_statement") {
		apply(parent.Children, class)
	}
}

// reflectMetadata models the reflect-metadata package, in which decorators leave their notes.
func (m *Machine) reflectMetadata() *Object {
	type place struct{ key, target, property Value }
	notes := map[place]Value{}
	get := func(c *Call) Value {
		target, known := c.Arg(1).(*Object)
		if !known {
			return &Unknown{Node: c.Node}
		}
		for ; target != nil; target = target.proto {
			if note, ok := notes[place{c.Arg(0), target, c.Arg(2)}]; ok {
				return note
			}
		}
		return nil
	}
	has := func(c *Call) Value { return operate("!==", get(c), nil, c.Node) }
	return natives(map[string]func(*Call) Value{
		"getMetadata": get, "getOwnMetadata": get, "hasMetadata": has, "hasOwnMetadata": has,
		"defineMetadata": func(c *Call) Value {
			notes[place{c.Arg(0), c.Arg(2), c.Arg(3)}] = c.Arg(1)
			return nil
		},
	})
}

// newSymbol stands for a symbol with a string that no source spells.
func (m *Machine) newSymbol(*Call) Value { return fmt.Sprintf("\x00symbol %d", m.steps) }
