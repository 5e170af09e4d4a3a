package eval

import (
	"slices"
	"strconv"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Get reads a property. at is the expression that does so, if any.
func (m *Machine) Get(target, key Value, at *syntax.Node) Value {
	return each(target, func(target Value) Value {
		return each(key, func(key Value) Value { return m.get(target, key, at) })
	})
}

func (m *Machine) get(target, key Value, at *syntax.Node) Value {
	name, named := text(key)
	switch target := target.(type) {
	case *Unknown:
		if target.Wraps != nil && target.Wraps.Lookup != nil && named {
			if found := target.Wraps.Lookup(name); found != nil {
				return found
			}
		}
		member := &Unknown{Node: at, Module: target.Module, Wraps: target.Wraps, member: name, fallback: target.fallback}
		if schema, _ := target.fallback.(*Object); schema != nil && schema.props[name] != nil {
			member.fallback = nil
			if field, ok := schema.props[name].value.(*Unknown); ok && field.fallback != nil {
				return join(member, field.fallback)
			}
		}
		return member
	case *Object:
		return m.property(target, key, at)
	case string:
		if found := m.stringMember(target, name); found != nil {
			return found
		}
	case Regexp:
		if name == "test" {
			return Func(target.test)
		}
	}
	if found := m.promiseMember(target, name); found != nil {
		return found
	}
	if isNullish(target) && (at.Token("?.") != nil || at.First("optional_chain") != nil) {
		return nil
	}
	return &Unknown{Node: at, member: name}
}

func (m *Machine) property(target *Object, key Value, at *syntax.Node) Value {
	name, named := text(key)
	open := !named
	for o := target; o != nil; o = o.proto {
		if found := o.props[name]; found != nil && named {
			return m.read(found, target)
		}
		if o.Lookup != nil {
			if found := o.Lookup(key); found != nil {
				return found
			}
		}
		open = open || o.open || o.Host != nil
	}
	var found Value
	switch {
	case !named:
	case target.IsArray:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(target.Items) {
			return target.Items[i]
		}
		found = m.arrayMember(target, name)
	case target.Node != nil || target.Native != nil:
		found = m.functionMember(target, name)
	case name == "hasOwnProperty" && !open:
		found = Func(func(c *Call) Value { return m.has(target, c.Arg(0), c.Node) })
	}
	if found == nil {
		found = m.promiseMember(target, name)
	}
	if found == nil && open {
		return &Unknown{Node: at, member: name}
	}
	return found
}

func (m *Machine) has(target, key Value, at *syntax.Node) Value {
	o, isObject := target.(*Object)
	if name, named := text(key); isObject && named && !o.open && !o.IsArray && o.proto == nil {
		return o.props[name] != nil
	}
	return &Unknown{Node: at}
}

func (m *Machine) set(target, key, value Value) {
	for _, option := range Options(target) {
		o, isObject := option.(*Object)
		if !isObject {
			continue
		}
		name, named := text(key)
		i, err := strconv.Atoi(name)
		switch {
		case !named:
			o.open = true
		case o.IsArray && err == nil && i >= 0 && i < len(o.Items):
			o.Items[i] = value
		case o.IsArray && err == nil && i == len(o.Items):
			o.Items = append(o.Items, value)
		case o.props[name] == nil:
			o.Set(name, value)
		default:
			m.write(o.props[name], value)
		}
	}
}

// spreadInto copies properties as {...from} does.
func (m *Machine) spreadInto(target *Object, from Value) {
	for _, option := range Options(from) {
		o, isObject := option.(*Object)
		target.open = target.open || isUnknown(option) || isObject && o.open
		if isObject {
			for _, key := range slices.Clone(o.keys) {
				m.steps++
				target.Set(key, m.read(o.props[key], o))
			}
		}
	}
}

// elements returns what iterating over v gives. An unknown list stands as one unknown element.
func elements(v Value, at *syntax.Node) []Value {
	var items []Value
	for _, option := range Options(v) {
		if o, ok := option.(*Object); ok && o.IsArray {
			items = append(items, o.Items...)
		} else if unknown, ok := option.(*Unknown); ok {
			items = append(items, &Unknown{Node: at, Module: unknown.Module})
		} else if !isNullish(option) {
			items = append(items, &Unknown{Node: at})
		}
	}
	return items
}

// entries returns an object's own keys and values, with one unknown pair for those that we did not see.
func (m *Machine) entries(v Value, at *syntax.Node) (keys, values []Value) {
	for _, option := range Options(v) {
		o, isObject := option.(*Object)
		if isObject {
			for i, item := range o.Items {
				keys, values = append(keys, strconv.Itoa(i)), append(values, item)
			}
			for _, key := range slices.Clone(o.keys) {
				keys, values = append(keys, key), append(values, m.read(o.props[key], o))
			}
		}
		if isUnknown(option) || isObject && o.open {
			keys, values = append(keys, &Unknown{Node: at}), append(values, &Unknown{Node: at})
		}
	}
	m.steps += len(keys)
	return keys, values
}

// bind matches value against a pattern, and hands each name or member that it finds to store.
func (m *Machine) bind(s *scope, pattern *syntax.Node, value Value, store func(target *syntax.Node, value Value)) {
	switch {
	case pattern == nil:
	case pattern.Is("required_parameter", "optional_parameter"):
		m.bind(s, pattern.Field("pattern"), m.orDefault(s, value, pattern.Field("value")), store)
	case pattern.Is("assignment_pattern", "object_assignment_pattern"):
		m.bind(s, pattern.Field("left"), m.orDefault(s, value, pattern.Field("right")), store)
	case pattern.Is("rest_pattern"):
		m.bind(s, pattern.Child(0), value, store)
	case pattern.Is("array_pattern"):
		for i, part := range pattern.Children {
			index := i + holesBefore(part)
			if items := elements(value, part); part.Is("rest_pattern") {
				m.bind(s, part, array(items[min(index, len(items)):]...), store)
			} else {
				m.bind(s, part, m.Get(value, float64(index), part), store)
			}
		}
	case pattern.Is("object_pattern"):
		m.bindObject(s, pattern, value, store)
	default:
		store(pattern, value)
	}
}

// holesBefore counts the skipped places in [, a, , b], which the tree does not keep.
func holesBefore(part *syntax.Node) int {
	holes, from := 1, part.Parent.Start
	for _, sibling := range part.Parent.Children {
		for _, b := range part.File.Source[from:sibling.Start] {
			if b == ',' {
				holes++
			}
		}
		if holes, from = holes-1, sibling.End; sibling == part {
			break
		}
	}
	return holes
}

func (m *Machine) bindObject(s *scope, pattern *syntax.Node, value Value, store func(*syntax.Node, Value)) {
	var taken []Value
	for _, part := range pattern.Children {
		var key Value = part.Text()
		target := part
		switch part.Type {
		case "pair_pattern":
			key, target = m.key(s, part.Field("key")), part.Field("value")
		case "object_assignment_pattern":
			key = part.Field("left").Text()
		case "rest_pattern":
			rest := m.object()
			keys, values := m.entries(value, part)
			for i := range keys {
				if !slices.Contains(taken, keys[i]) {
					m.set(rest, keys[i], values[i])
				}
			}
			m.bind(s, part, rest, store)
			continue
		}
		taken = append(taken, key)
		m.bind(s, target, m.Get(value, key, part), store)
	}
}

func (m *Machine) orDefault(s *scope, value Value, fallback *syntax.Node) Value {
	if fallback == nil {
		return value
	}
	return each(value, func(option Value) Value {
		switch {
		case option == nil:
			return m.eval(s, fallback)
		case isUnknown(option):
			return join(option, m.eval(s, fallback))
		}
		return option
	})
}

func (m *Machine) key(s *scope, n *syntax.Node) Value {
	if n.Is("computed_property_name") {
		return m.eval(s, n.Child(0))
	}
	return n.Key()
}

func (m *Machine) assign(s *scope, pattern *syntax.Node, value Value) {
	m.bind(s, pattern.Unwrap(), value, func(target *syntax.Node, value Value) {
		if target.Is("member_expression", "subscript_expression") {
			m.set(m.eval(s, target.Field("object")), m.memberKey(s, target), value)
		} else if found, _ := s.find(target.Text()); found != nil {
			m.write(found, value)
		} else {
			m.set(m.globals, target.Text(), value)
		}
	})
}

func (m *Machine) memberKey(s *scope, member *syntax.Node) Value {
	if index := member.Field("index"); index != nil {
		return m.eval(s, index)
	}
	return member.Field("property").Text()
}
