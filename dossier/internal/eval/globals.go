package eval

import "slices"

func natives(functions map[string]func(*Call) Value) *Object {
	o := &Object{open: true}
	for name, run := range functions {
		o.Set(name, Func(run))
	}
	return o
}

func first(c *Call) Value { return c.Arg(0) }

func (m *Machine) newGlobals() *Object {
	globals := natives(map[string]func(*Call) Value{
		"Map": m.newMap,
		"Set": m.newSet,
		"Boolean": func(c *Call) Value {
			return each(c.Arg(0), func(v Value) Value {
				if truthy, certain := truth(v); certain {
					return truthy
				}
				return v
			})
		},
		"String": func(c *Call) Value { return operate("+", "", c.Arg(0), c.Node) },
		"RegExp": func(c *Call) Value {
			if source, ok := c.Arg(0).(string); ok {
				flags, _ := c.Arg(1).(string)
				return Regexp{source, flags}
			}
			return &Unknown{Node: c.Node}
		},
		"URL":    newURL,
		"Symbol": m.newSymbol,
	})
	promise := natives(map[string]func(*Call) Value{"all": first, "resolve": first})
	promise.Native = func(c *Call) Value {
		var result Value = &Unknown{Node: c.Node}
		resolve := Func(func(c *Call) Value {
			result = c.Arg(0)
			return nil
		})
		m.Invoke(c.Arg(0), &Call{Node: c.Node, Args: []Value{resolve, &Unknown{}}})
		return result
	}
	return globals.Set("global", globals).Set("globalThis", globals).Set("Promise", promise).
		Set("Object", m.objectFunctions()).Set("Reflect", m.reflectMetadata()).
		Set("process", natives(map[string]func(*Call) Value{"cwd": func(*Call) Value { return virtualRoot }})).
		Set("Array", natives(map[string]func(*Call) Value{
			"from": func(c *Call) Value {
				list := array(elements(c.Arg(0), c.Node)...)
				if len(c.Args) > 1 {
					return m.Invoke(m.arrayMember(list, "map"), &Call{Node: c.Node, Args: c.Args[1:]})
				}
				return list
			},
			"isArray": func(c *Call) Value {
				return each(c.Arg(0), func(v Value) Value {
					if isUnknown(v) {
						return v
					}
					o, _ := v.(*Object)
					return o != nil && o.IsArray
				})
			},
		}))
}

func (m *Machine) objectFunctions() *Object {
	keys := func(c *Call) Value {
		keys, _ := m.entries(c.Arg(0), c.Node)
		return array(keys...)
	}
	return natives(map[string]func(*Call) Value{
		"freeze": first, "seal": first,
		"keys": keys, "getOwnPropertyNames": keys,
		"getPrototypeOf": func(c *Call) Value {
			if o, ok := c.Arg(0).(*Object); ok && o.proto != nil {
				return o.proto
			}
			return &Unknown{Node: c.Node}
		},
		"values": func(c *Call) Value {
			_, values := m.entries(c.Arg(0), c.Node)
			return array(values...)
		},
		"entries": func(c *Call) Value {
			keys, values := m.entries(c.Arg(0), c.Node)
			for i := range keys {
				keys[i] = array(keys[i], values[i])
			}
			return array(keys...)
		},
		"fromEntries": func(c *Call) Value {
			o := m.object()
			for _, pair := range elements(c.Arg(0), c.Node) {
				m.set(o, m.Get(pair, 0.0, c.Node), m.Get(pair, 1.0, c.Node))
			}
			return o
		},
		"assign": func(c *Call) Value {
			if target, ok := c.Arg(0).(*Object); ok {
				for _, from := range c.Args[1:] {
					m.spreadInto(target, from)
				}
			}
			return c.Arg(0)
		},
		"create": func(c *Call) Value {
			o := m.object()
			o.proto, _ = c.Arg(0).(*Object)
			o.open = isUnknown(c.Arg(0))
			return o
		},
		"defineProperty": func(c *Call) Value {
			target, isObject := c.Arg(0).(*Object)
			name, named := text(c.Arg(1))
			if getter, _ := m.Get(c.Arg(2), "get", c.Node).(*Object); isObject && named && getter.IsFunction() {
				target.define(name, &slot{getter: getter})
			} else {
				m.set(c.Arg(0), c.Arg(1), m.Get(c.Arg(2), "value", c.Node))
			}
			return c.Arg(0)
		},
	})
}

// newSet models a Set as an array without repeats.
func (m *Machine) newSet(c *Call) Value {
	set := array()
	add := func(items ...Value) Value {
		for _, item := range items {
			if m.steps += len(set.Items); !m.spent(c.Node) && !slices.Contains(set.Items, item) {
				set.Items = append(set.Items, item)
			}
		}
		return set
	}
	set.open = true
	set.Set("has", m.arrayMember(set, "includes")).Set("add", Func(func(c *Call) Value { return add(c.Arg(0)) }))
	return add(elements(c.Arg(0), c.Node)...)
}

// newMap models a Map as an array of pairs.
func (m *Machine) newMap(c *Call) Value {
	pairs := &Object{IsArray: true, open: true, Items: elements(c.Arg(0), c.Node)}
	column := func(i float64) *Object {
		list := array()
		for _, pair := range pairs.Items {
			list.Items = append(list.Items, m.Get(pair, i, c.Node))
		}
		m.steps += len(list.Items)
		return list
	}
	pairs.proto = natives(map[string]func(*Call) Value{
		"entries": func(*Call) Value { return pairs },
		"keys":    func(*Call) Value { return column(0) },
		"values":  func(*Call) Value { return column(1) },
		"has":     func(c *Call) Value { return includes(column(0).Items, c.Arg(0), c.Node) },
		"set": func(c *Call) Value {
			if i := slices.Index(column(0).Items, c.Arg(0)); i >= 0 {
				pairs.Items[i] = array(c.Arg(0), c.Arg(1))
			} else {
				pairs.Items = append(pairs.Items, array(c.Arg(0), c.Arg(1)))
			}
			return pairs
		},
		"get": func(c *Call) Value {
			if i := slices.Index(column(0).Items, c.Arg(0)); i >= 0 {
				return column(1).Items[i]
			}
			return &Unknown{Node: c.Node}
		},
		"forEach": func(c *Call) Value {
			keys := column(0).Items
			for i, value := range column(1).Items {
				m.Invoke(c.Arg(0), &Call{Node: c.Node, Args: []Value{value, keys[i]}})
			}
			return nil
		},
	})
	return pairs
}
