package eval

import (
	"math"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Settings returns the object that a configuration file exports. It looks inside a function that
// returns it, and inside calls to dependencies such as defineConfig(...). It is nil if there is none.
func (m *Machine) Settings(file string) *Object { return m.settingsIn(m.Default(file), 0) }

func (m *Machine) settingsIn(v Value, depth int) *Object {
	for _, option := range Options(v) {
		var inner []Value
		if unknown, ok := option.(*Unknown); ok {
			inner = unknown.args
		} else if o, _ := option.(*Object); o.IsFunction() {
			inner = []Value{m.InvokeBlind(o)}
		} else if o != nil && !o.IsArray {
			return o
		}
		for _, value := range inner {
			if depth < maxRecursion {
				if found := m.settingsIn(value, depth+1); found != nil {
					return found
				}
			}
		}
	}
	return nil
}

// Export converts a value for encoding as JSON. clean sees each string with the key that it is under,
// and what only running would give becomes {"$expression": source}.
func (m *Machine) Export(v Value, clean func(key, text string) string) any {
	budget := maxItems
	var convert func(v Value, key string, depth int) any
	convert = func(v Value, key string, depth int) any {
		expression := func(n *syntax.Node) any { return map[string]any{"$expression": clean("", n.Text())} }
		if budget--; budget < 0 || depth > 12 {
			return map[string]any{"$expression": "…"}
		}
		switch v := v.(type) {
		case string:
			return clean(key, v)
		case bool:
			return v
		case float64:
			if !math.IsInf(v, 0) && !math.IsNaN(v) {
				return v
			}
		case Regexp:
			return map[string]any{"$expression": "/" + v.Source + "/" + v.Flags}
		case *Unknown:
			return expression(v.Node)
		case *Either:
			return map[string]any{"$either": convert(array(v.Options...), key, depth+1)}
		case *Object:
			if v.Node != nil || v.Native != nil {
				return expression(v.Node)
			}
			list, fields := []any{}, map[string]any{}
			for _, item := range v.Items {
				list = append(list, convert(item, key, depth+1))
			}
			if v.IsArray {
				return list
			}
			for _, name := range v.keys {
				fields[name] = convert(m.Get(v, name, nil), name, depth+1)
			}
			return fields
		}
		return nil
	}
	return convert(v, "", 0)
}
