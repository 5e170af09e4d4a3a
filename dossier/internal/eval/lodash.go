package eval

// lodash models the few of its functions with which apps walk a table of routes or merge their settings.
func (m *Machine) lodash() Value {
	visit := func(c *Call) Value {
		keys, values := m.entries(c.Arg(0), c.Node)
		for i := range keys {
			values[i] = m.Invoke(c.Arg(1), &Call{Node: c.Node, Args: []Value{values[i], keys[i]}})
		}
		return array(values...)
	}
	builtin := func(owner, name string) func(*Call) Value {
		return m.Get(m.Get(m.globals, owner, nil), name, nil).(*Object).Native
	}
	lodash := natives(map[string]func(*Call) Value{
		"each": visit, "forEach": visit, "forOwn": visit, "forIn": visit,
		"keys": builtin("Object", "keys"), "values": builtin("Object", "values"), "isArray": builtin("Array", "isArray"),
		"assign": builtin("Object", "assign"), "extend": builtin("Object", "assign"),
		"merge": func(c *Call) Value {
			for _, from := range c.Args[min(1, len(c.Args)):] {
				m.merge(c.Arg(0), from, c, 0)
			}
			return c.Arg(0)
		},
		"union": func(c *Call) Value { return m.newSet(&Call{Node: c.Node, Args: []Value{array(flatten(c.Args)...)}}) },
		"isString": func(c *Call) Value {
			return each(c.Arg(0), func(v Value) Value {
				if isUnknown(v) {
					return v
				}
				return typeOf(v) == "string"
			})
		},
	})
	lodash.Lookup = func(Value) Value { return &Unknown{Module: "lodash"} }
	return lodash
}

func (m *Machine) merge(into, from Value, c *Call, depth int) {
	target, ok := into.(*Object)
	if !ok || depth > maxRecursion || m.spent(c.Node) {
		return
	}
	keys, values := m.entries(from, c.Node)
	for i, key := range keys {
		earlier, _ := m.Get(target, key, c.Node).(*Object)
		if later, _ := values[i].(*Object); earlier != nil && later != nil && later.Node == nil {
			m.merge(earlier, later, c, depth+1)
		} else {
			m.set(target, key, values[i])
		}
	}
}
