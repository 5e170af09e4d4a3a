package eval

import (
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// afterSuper names the hidden variable that sets a subclass's fields once super() has returned.
const afterSuper = "after super"

func (m *Machine) class(outer *scope, n *syntax.Node) *Object {
	s := outer.child()
	class, prototype := m.function(s, n), m.object()
	class.Set("prototype", prototype)
	if name := n.Field("name"); name != nil && n.Is("class") {
		m.declare(s, name.Text(), class)
	} else if name != nil {
		m.declare(outer, name.Text(), class)
	}
	if extends := n.First("class_heritage").First("extends_clause"); extends != nil {
		class.parent = m.eval(outer, extends.Field("value"))
		if parent, _ := class.parent.(*Object); parent != nil && parent.Node != nil {
			class.proto = parent
			prototype.proto, _ = m.Get(parent, "prototype", n).(*Object)
		} else {
			class.open, prototype.open = true, true
		}
	}
	m.declare(s, "super", class.parent)
	m.declare(s, "this", class)
	members := n.Field("body").Items()
	for _, member := range members {
		if member.Is("method_definition") && member.Token("static") != nil {
			m.method(s, class, member)
		} else if member.Is("method_definition") {
			m.method(s, prototype, member)
		}
	}
	prototype.Set("constructor", class)
	for _, member := range members {
		if member.Is("public_field_definition") && member.Token("static") != nil {
			m.set(class, m.key(s, member.Field("name")), m.eval(s, member.Field("value")))
		} else if member.Is("class_static_block") {
			m.run(s, member.Field("body"))
		}
	}
	m.decorate(outer, class, prototype)
	return class
}

func (m *Machine) method(s *scope, owner *Object, n *syntax.Node) {
	name, named := text(m.key(s, n.Field("name")))
	switch {
	case !named, n.Token("set") != nil:
	case n.Token("get") != nil:
		owner.define(name, &slot{getter: m.function(s, n)})
	default:
		owner.Set(name, m.function(s, n))
	}
}

func constructorOf(class *Object) *syntax.Node {
	for _, member := range class.Node.Field("body").Items() {
		if member.Is("method_definition") && member.Field("name").Text() == "constructor" {
			return member
		}
	}
	return nil
}

func (m *Machine) construct(callee Value, call *Call) Value {
	class, _ := callee.(*Object)
	if class == nil || class.Node == nil {
		return m.Invoke(callee, call)
	}
	instance := m.object()
	instance.proto, _ = m.Get(class, "prototype", call.Node).(*Object)
	if replacement, ok := m.initialize(class, instance, call).(*Object); ok {
		return replacement
	}
	return instance
}

// initialize runs a class's field initializers and constructor, and returns what the constructor does.
func (m *Machine) initialize(callee Value, instance *Object, call *Call) Value {
	class, _ := callee.(*Object)
	call = &Call{Node: call.Node, This: instance, Args: call.Args}
	switch {
	case class.IsFunction():
		return m.apply(class, call, nil)
	case !class.isClass():
		// A class that extends Router is a router.
		if made, ok := m.Invoke(callee, call).(*Object); ok {
			instance.Host, instance.Lookup = made.Host, made.Lookup
		}
		return nil
	}
	constructor := constructorOf(class)
	if constructor == nil {
		if class.parent != nil {
			m.initialize(class.parent, instance, call)
		}
		m.setFields(class, instance)
		return nil
	}
	return m.apply(m.function(class.scope, constructor), call, func(s *scope) {
		setUp := func(*Call) Value {
			for _, parameter := range constructor.Parameters() {
				if name := parameter.Field("pattern"); parameter.First("accessibility_modifier") != nil || parameter.Token("readonly") != nil {
					instance.Set(name.Text(), m.eval(s, name))
				}
			}
			m.setFields(class, instance)
			return nil
		}
		if class.parent == nil {
			setUp(nil)
		} else {
			m.declare(s, afterSuper, Func(setUp))
		}
	})
}

func (m *Machine) setFields(class, instance *Object) {
	s := class.scope.child()
	m.declare(s, "this", instance)
	for _, member := range class.Node.Field("body").Items() {
		if !member.Is("public_field_definition") || member.Token("static") != nil {
			continue
		}
		if value := member.Field("value"); value != nil {
			m.set(instance, m.key(s, member.Field("name")), m.eval(s, value))
		} else if member.First("decorator") != nil {
			m.set(instance, m.key(s, member.Field("name")), m.injectByType(s, member))
		}
	}
}

// inject builds a class as a dependency container would: once, with each parameter made from its type.
func (m *Machine) inject(class *Object, at *syntax.Node) Value {
	if made, ok := m.instances[class]; ok {
		return made
	}
	m.instances[class] = &Unknown{Node: at}
	call := &Call{Node: at}
	for _, parameter := range constructorOf(class).Parameters() {
		call.Args = append(call.Args, m.injectByType(class.scope, parameter))
	}
	m.instances[class] = m.construct(class, call)
	return m.instances[class]
}

func (m *Machine) injectByType(s *scope, declared *syntax.Node) Value {
	if name := declared.Field("type").First("type_identifier"); name != nil {
		if class, _ := m.variable(s, name.Text(), name).(*Object); class.isClass() {
			return m.inject(class, declared)
		}
	}
	return &Unknown{Node: declared}
}
