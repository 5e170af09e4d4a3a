package eval

import (
	"slices"
	"strconv"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Value is nil (undefined), Null, bool, float64, string, Regexp, *Object, *Unknown or *Either.
type Value any

// Null is JavaScript's null.
type Null struct{}

// Regexp is a regular expression.
type Regexp struct{ Source, Flags string }

// Unknown is a value that only running the app would give.
type Unknown struct {
	// Node is the expression that gave it.
	Node *syntax.Node
	// Module is the dependency that it comes from, if any.
	Module string
	// Wraps is the function or host object from which a dependency made it, as in asyncHandler(fn).
	Wraps *Object

	member string  // the last property that was read to reach it
	args   []Value // the arguments of the call that gave it
	// fallback is the default that a schema library was given: a string, or an object of such schemas.
	fallback Value
}

// Either is a value that depends on a condition that could not be decided.
type Either struct{ Options []Value }

// Object is an object, an array, a function or a class.
type Object struct {
	// Node is a function's or a class's definition.
	Node *syntax.Node
	// Wraps is the function from which a call made this one, as in catchAsync(fn).
	Wraps *Object
	// Items are an array's elements.
	Items   []Value
	IsArray bool
	// Native makes the object callable.
	Native func(*Call) Value
	// Lookup supplies the properties that the object lacks. A nil result means that it has none.
	Lookup func(key Value) Value
	// Host is for the package that made the object.
	Host any

	keys  []string
	props map[string]*slot
	proto *Object
	open  bool // it may have properties that we did not see
	depth int  // how many undecided conditions were in force when it was made

	scope  *scope
	this   Value // set by bind
	bound  []Value
	parent Value // a class's superclass
}

// slot holds a variable or a property. Modules share slots, which makes imports live.
type slot struct {
	value  Value
	lazy   func() Value
	getter *Object
	depth  int
}

// Call is an invocation of a native function.
type Call struct {
	Node *syntax.Node
	This Value
	Args []Value
	// ArgNodes holds the expression behind each argument, where the call spells it out.
	ArgNodes []*syntax.Node
}

// Arg returns the argument at index i, or undefined.
func (c *Call) Arg(i int) Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return nil
}

// Func makes a native function.
func Func(run func(*Call) Value) *Object { return &Object{Native: run} }

func array(items ...Value) *Object { return &Object{IsArray: true, Items: items} }

// Keys returns the object's own property names, in the order in which they were set.
func (o *Object) Keys() []string { return o.keys }

// IsFunction reports whether o is a function that the repo defines.
func (o *Object) IsFunction() bool { return o != nil && o.Node.IsFunction() }

func (o *Object) isClass() bool { return o != nil && o.Node != nil && !o.Node.IsFunction() }

// Set gives the object a property.
func (o *Object) Set(key string, value Value) *Object {
	o.define(key, &slot{value: value, depth: o.depth})
	return o
}

func (o *Object) define(key string, s *slot) {
	if o.props == nil {
		o.props = map[string]*slot{}
	}
	if o.props[key] == nil {
		o.keys = append(o.keys, key)
	}
	o.props[key] = s
}

// HostOf returns the Host of v, or of what it inherits from.
func HostOf(v Value) any {
	for o, _ := v.(*Object); o != nil; o = o.proto {
		if o.Host != nil {
			return o.Host
		}
	}
	return nil
}

// Options returns what v may be: itself, unless it is an Either.
func Options(v Value) []Value {
	if either, ok := v.(*Either); ok {
		return either.Options
	}
	return []Value{v}
}

const maxOptions = 16

func join(values ...Value) Value {
	var options []Value
	for _, value := range values {
		for _, option := range Options(value) {
			if !slices.Contains(options, option) && (!isUnknown(option) || !slices.ContainsFunc(options, isUnknown)) {
				options = append(options, option)
			}
		}
	}
	switch {
	case len(options) == 0:
		return nil
	case len(options) == 1:
		return options[0]
	case len(options) > maxOptions:
		return &Unknown{}
	}
	return &Either{options}
}

// each applies f to everything that v may be.
func each(v Value, f func(Value) Value) Value {
	either, ok := v.(*Either)
	if !ok {
		return f(v)
	}
	results := make([]Value, len(either.Options))
	for i, option := range either.Options {
		results[i] = f(option)
	}
	return join(results...)
}

func isUnknown(v Value) bool {
	_, unknown := v.(*Unknown)
	return unknown
}

func isNullish(v Value) bool { return v == nil || v == Null{} }

// truth returns whether v is truthy, and whether that is certain.
func truth(v Value) (truthy, certain bool) {
	switch v := v.(type) {
	case *Unknown:
		return false, false
	case *Either:
		first, _ := truth(v.Options[0])
		for _, option := range v.Options {
			if truthy, certain := truth(option); !certain || truthy != first {
				return false, false
			}
		}
		return first, true
	}
	return !isNullish(v) && v != false && v != "" && v != 0.0, true
}

// text converts a primitive as a template would. Undefined gives false: in a path it means a value that we missed.
func text(v Value) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", false
}
