package inputs

import (
	"maps"
	"slices"
	"strconv"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// value is what an expression may be: one of the types below, a string, a float64 or a bool.
// It is nil when nothing is known.
type value any

type (
	// request is the request or its URL; own holds what middleware has put on it.
	request struct{ own object }
	// input is a field, or with aspect "length" or "typeof", that of it.
	input struct {
		*Field
		aspect string
	}
	// computed is arithmetic on fields.
	computed []*Field
	// datum is a literal that was taken out of a list of records.
	datum  struct{ literal value }
	list   []value
	oneOf  []value
	object map[string]value
	regex  string
	// closure is a function with the scope that it was made in.
	closure struct {
		node  *syntax.Node
		scope *scope
	}
	// module is a file of the repo as an importer sees it.
	module struct{ file *syntax.File }
	// library is a chain of names and calls that starts at a dependency or a global: z.string().min(3).
	library struct {
		module string
		links  []link
	}
	link struct {
		name string
		args []value
	}
)

// spread is the key under which an object keeps an input that was spread into it.
const spread = "..."

func (l *library) then(name string) *library {
	return &library{l.module, append(slices.Clone(l.links), link{name: name})}
}

func (l *library) last() link {
	if len(l.links) == 0 {
		return link{name: l.module}
	}
	return l.links[len(l.links)-1]
}

// either joins alternatives, leaving out the unknown ones.
func either(values ...value) value {
	var all oneOf
	for _, each := range values {
		all = append(all, alternatives(each)...)
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return all[:min(len(all), 24)]
}

func alternatives(v value) []value {
	switch v := v.(type) {
	case nil:
		return nil
	case oneOf:
		return v
	}
	return []value{v}
}

func each(v value, apply func(value) value) value {
	var results []value
	for _, one := range alternatives(v) {
		results = append(results, apply(one))
	}
	return either(results...)
}

// as returns the first alternative of v that is a T.
func as[T any](v value) (T, bool) {
	for _, one := range alternatives(v) {
		if typed, ok := one.(T); ok {
			return typed, true
		}
	}
	var none T
	return none, false
}

// fieldsOf returns the named fields that v may be, as they are and not their length or type.
func fieldsOf(v value) []*Field {
	var fields []*Field
	for _, one := range alternatives(v) {
		if in, ok := one.(input); ok && in.aspect == "" && len(in.Path) > 0 {
			fields = append(fields, in.Field)
		}
	}
	return fields
}

func arg(args []value, i int) value {
	if i < len(args) {
		return args[i]
	}
	return nil
}

func kindOf(literal value) string {
	switch literal.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case list:
		return "array"
	}
	return ""
}

func spell(v value) (string, bool) {
	if number, ok := v.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64), true
	}
	return as[string](v)
}

func (o object) keys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(key string) bool { return key == spread })
}

// asData marks the literals of a record, which are examples of a field and not rules for it.
func asData(v value) value {
	record, ok := v.(object)
	if !ok {
		return v
	}
	marked := object{}
	for key, member := range record {
		if marked[key] = member; kindOf(member) != "" && kindOf(member) != "array" {
			marked[key] = datum{member}
		}
	}
	return marked
}

// compare notes what it says about an input that it is compared with other.
func compare(subject, other value, ordered bool) {
	for _, one := range alternatives(subject) {
		for _, literal := range alternatives(other) {
			data, isData := literal.(datum)
			if isData {
				literal = data.literal
			}
			number, isNumber := literal.(float64)
			switch one := one.(type) {
			case computed:
				if isNumber && ordered && !isData && len(one[0].Thresholds) < 4 {
					one[0].Thresholds = append(one[0].Thresholds, Threshold{number, one[1:]})
				}
			case input:
				switch kind := kindOf(literal); {
				case kind == "" || kind == "array" || literal == "":
				case one.aspect == "typeof":
					if name, _ := literal.(string); name != "undefined" && (one.Kind == "" || one.Place == Body && one.Kind != "integer" && one.Kind != "array") {
						one.Kind = name
					}
				case one.aspect == "length":
					if isNumber {
						addOnce(&one.Lengths, number)
					}
				case ordered && isNumber:
					if one.guessKind("number"); !isData || len(one.Bounds) < 4 {
						addOnce(&one.Bounds, number)
					}
				case isData:
					addOnce(&one.Known, any(literal))
				case !ordered:
					addOnce(&one.Choices, any(literal))
				}
			}
		}
	}
}

func guess(v value, kind string) {
	for _, field := range fieldsOf(v) {
		field.guessKind(kind)
	}
}

func defaultTo(v, fallback value) {
	for _, field := range fieldsOf(v) {
		if kind := kindOf(fallback); kind != "" {
			if field.guessKind(kind); kind != "array" {
				field.Default = fallback
			}
		}
	}
}
