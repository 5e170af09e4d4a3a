package eval

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

func (m *Machine) arrayMember(list *Object, name string) Value {
	if name == "length" {
		if slices.ContainsFunc(list.Items, isUnknown) {
			return &Unknown{}
		}
		return float64(len(list.Items))
	}
	if !slices.Contains(arrayMethods, name) {
		return nil
	}
	return Func(func(c *Call) Value {
		if m.steps += len(list.Items); len(list.Items) > maxItems {
			return m.giveUp(c.Node)
		}
		return m.arrayMethod(list, name, c)
	})
}

var arrayMethods = strings.Fields(`forEach map flatMap filter find some every reduce push unshift shift pop concat flat
	slice reverse sort toSorted values entries includes indexOf join at`)

func (m *Machine) arrayMethod(list *Object, name string, c *Call) Value {
	items := slices.Clone(list.Items)
	switch name {
	case "forEach", "map", "flatMap", "filter", "find", "some", "every":
		return m.iterate(list, name, c)
	case "reduce":
		total := c.Arg(1)
		if len(c.Args) < 2 && len(items) > 0 {
			total, items = items[0], items[1:]
		}
		for i, item := range items {
			total = m.Invoke(c.Arg(0), &Call{Node: c.Node, Args: []Value{total, item, float64(i)}})
		}
		return total
	case "push":
		list.Items = append(items, c.Args...)
	case "unshift":
		list.Items = slices.Concat(c.Args, items)
	case "shift", "pop":
		if len(items) == 0 {
			return nil
		} else if name == "pop" {
			list.Items = items[:len(items)-1]
			return items[len(items)-1]
		}
		list.Items = items[1:]
		return items[0]
	case "concat":
		return array(append(items, flatten(c.Args)...)...)
	case "flat":
		return array(flatten(items)...)
	case "slice":
		if from, to, ok := bounds(c, len(items)); ok {
			return array(items[from:to]...)
		}
	case "at":
		if from, to, ok := bounds(c, len(items)); ok && from < to {
			return items[from]
		}
	case "reverse":
		slices.Reverse(list.Items)
		return list
	case "sort", "toSorted", "values":
		return list
	case "entries":
		for i := range items {
			items[i] = array(float64(i), items[i])
		}
		return array(items...)
	case "includes":
		return includes(items, c.Arg(0), c.Node)
	case "indexOf":
		if _, certain := includes(items, c.Arg(0), c.Node).(bool); certain {
			return float64(slices.Index(items, c.Arg(0)))
		}
	case "join":
		var joined, separator Value = "", ","
		if len(c.Args) > 0 {
			separator = c.Arg(0)
		}
		for i, item := range items {
			if i > 0 {
				joined = operate("+", joined, separator, c.Node)
			}
			joined = operate("+", joined, item, c.Node)
		}
		return joined
	}
	return &Unknown{Node: c.Node}
}

// iterate runs the methods that take a callback. A filter keeps what it may keep.
func (m *Machine) iterate(list *Object, name string, c *Call) Value {
	var results, kept []Value
	decided := true
	for i, item := range slices.Clone(list.Items) {
		result := m.Invoke(c.Arg(0), &Call{Node: c.Node, This: c.Arg(1), Args: []Value{item, float64(i), list}})
		results = append(results, result)
		truthy, certain := truth(result)
		if decided = decided && certain; truthy || !certain {
			kept = append(kept, item)
		}
	}
	switch {
	case name == "map":
		return array(results...)
	case name == "flatMap":
		return array(flatten(results)...)
	case name == "filter":
		return array(kept...)
	case name == "forEach":
		return nil
	case !decided:
		return &Unknown{Node: c.Node}
	case name == "find":
		return join(kept[:min(1, len(kept))]...)
	case name == "some":
		return len(kept) > 0
	}
	return len(kept) == len(results)
}

func flatten(values []Value) []Value {
	var flat []Value
	for _, value := range values {
		if o, _ := value.(*Object); len(flat) > maxItems {
			break
		} else if o != nil && o.IsArray {
			flat = append(flat, o.Items...)
		} else {
			flat = append(flat, value)
		}
	}
	return flat
}

func includes(items []Value, wanted Value, at *syntax.Node) Value {
	var found Value = false
	for _, item := range items {
		if same, certain := truth(operate("===", item, wanted, at)); !certain {
			found = &Unknown{Node: at}
		} else if same {
			return true
		}
	}
	return found
}

// bounds reads the arguments of slice.
func bounds(c *Call, length int) (from, to int, ok bool) {
	ends := []int{0, length}
	for i := range min(2, len(c.Args)) {
		number, isNumber := c.Args[i].(float64)
		if !isNumber {
			return 0, 0, false
		}
		if number < 0 {
			number += float64(length)
		}
		ends[i] = max(0, min(int(number), length))
	}
	return ends[0], max(ends[0], ends[1]), true
}
