package inputs

import (
	"maps"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

func among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

func (r *reader) call(function *closure, args []value) value {
	if r.active[function.node] > 1 || r.steps > maxSteps {
		return nil
	}
	r.active[function.node]++
	defer func() { r.active[function.node]-- }()
	r.reach(function.node)
	in := &scope{names: object{}, outer: function.scope}
	for i, parameter := range function.node.Parameters() {
		if parameter.Field("pattern").Is("rest_pattern") {
			r.bind(parameter, list(args[min(i, len(args)):]), in)
		} else {
			r.bind(parameter, arg(args, i), in)
		}
	}
	return either(r.eval(function.node.Field("body"), in), in.returned)
}

func (r *reader) invoke(node *syntax.Node, in *scope) value {
	if specifier, ok := node.Specifier(); ok {
		return r.load(node, specifier)
	}
	var args []value
	for _, argument := range node.Arguments() {
		v := r.eval(argument, in)
		if items, ok := v.(list); ok && argument.Is("spread_element") {
			args = append(args, items...)
		} else {
			args = append(args, v)
		}
	}
	callee := node.Field("function").Unwrap()
	if node.Is("new_expression") {
		callee = node.Field("constructor")
	}
	if !callee.Is("member_expression") {
		return r.apply(r.eval(callee, in), args)
	}
	receiver, name := r.eval(callee.Field("object"), in), callee.Field("property").Text()
	if receiver == nil {
		return r.apply(nil, args)
	}
	return each(receiver, func(one value) value { return r.method(one, name, args) })
}

func (r *reader) apply(callee value, args []value) value {
	switch callee := callee.(type) {
	case oneOf:
		return each(callee, func(one value) value { return r.apply(one, args) })
	case *closure:
		return r.call(callee, args)
	case module:
		if exported, ok := as[*closure](r.exported(callee.file, "default")); ok {
			return r.call(exported, args)
		}
		return r.exported(callee.file, "default")
	case object: // a class
		r.apply(callee["constructor"], args)
		return callee
	case *library:
		return r.libraryCall(callee, args)
	}
	r.callBack(args)
	return nil
}

// callBack follows the functions that are handed to code which cannot be read.
func (r *reader) callBack(args []value) {
	for _, argument := range args {
		if callback, ok := argument.(*closure); ok {
			r.call(callback, nil)
		}
	}
}

const iterators = "map forEach filter find findIndex findLast some every flatMap reduce sort toSorted"

func (r *reader) method(receiver value, name string, args []value) value {
	if callback, ok := arg(args, 0).(*closure); ok {
		switch _, isLibrary := receiver.(*library); {
		case name == "catch" || name == "finally":
			r.call(callback, nil)
			return receiver
		case name == "then":
			return r.call(callback, []value{receiver})
		case among(name, iterators) && !isLibrary && r.ownMethod(receiver, name) == nil:
			return r.iterate(receiver, name, callback)
		}
	}
	switch receiver := receiver.(type) {
	case *request:
		switch name {
		case "json", "text", "formData":
			r.found.Form = r.found.Form || name == "formData"
			return r.root(Body)
		case "get", "header":
			return r.subscript(r.root(Header), arg(args, 0))
		case "clone":
			return receiver
		}
	case input:
		return r.inputMethod(receiver, name, args)
	case list:
		return r.listMethod(receiver, name, args)
	case regex:
		matches(arg(args, 0), receiver)
	case string, datum:
		if among(name, "toLowerCase toUpperCase trim toString") {
			return receiver
		}
	case *closure:
		if name == "bind" {
			return receiver
		}
		return r.call(receiver, args[min(1, len(args)):])
	case object:
		if name == "hasOwnProperty" {
			return r.subscript(receiver, arg(args, 0))
		}
		return r.apply(receiver[name], args)
	default:
		return r.apply(r.member(receiver, name), args)
	}
	r.callBack(args)
	return nil
}

func (r *reader) ownMethod(receiver value, name string) value {
	switch receiver.(type) {
	case object, module:
		return r.member(receiver, name)
	}
	return nil
}

func (r *reader) iterate(receiver value, name string, callback *closure) value {
	elements := r.elements(receiver)
	var results list
	for _, element := range elements {
		args := []value{element}
		if among(name, "reduce sort toSorted") {
			args = []value{nil, element}
		}
		results = append(results, r.call(callback, args))
	}
	switch name {
	case "map", "flatMap":
		return results
	case "reduce":
		return either(results...)
	case "find", "findLast":
		return either(elements...)
	case "filter", "sort", "toSorted":
		return receiver
	}
	return nil
}

func (r *reader) listMethod(items list, name string, args []value) value {
	switch name {
	case "includes", "indexOf", "has", "get":
		for _, item := range items {
			if pair, ok := item.(list); ok {
				item = datum{arg(pair, 0)} // a Map's entry
			}
			compare(arg(args, 0), item, false)
		}
	case "slice":
		guess(arg(args, 0), "integer")
		guess(arg(args, 1), "integer")
		return items
	case "values", "concat", "reverse":
		return items
	}
	return nil
}

func matches(v value, pattern regex) {
	for _, field := range fieldsOf(v) {
		field.guessKind("string")
		addOnce(&field.Patterns, string(pattern))
	}
}

func (r *reader) inputMethod(in input, name string, args []value) value {
	if len(in.Path) == 0 {
		if among(name, "get getAll has hasOwnProperty") {
			return r.subscript(in, arg(args, 0))
		}
		return in
	}
	switch name {
	case "startsWith", "replace", "split":
		if prefix, ok := arg(args, 0).(string); ok && len(prefix) > 1 {
			addOnce(&in.Prefixes, prefix)
		}
		in.guessKind("string")
	case "match":
		if pattern, ok := arg(args, 0).(regex); ok {
			matches(in, pattern)
		}
	case "includes":
		if arg(args, 0) == "@" {
			in.Format = "email"
		}
		return nil
	case "slice", "substring":
		if length, ok := arg(args, 1).(float64); ok && in.Place == Body {
			addOnce(&in.Lengths, length)
		}
	case "trim", "toLowerCase", "toUpperCase", "replaceAll", "normalize", "endsWith":
		in.guessKind("string")
	case "toFixed":
		in.guessKind("number")
	case "join":
		in.guessKind("array")
	}
	return in
}

// converters return their argument in another type, and so tell its kind.
var converters = map[string]string{
	"Number": "number", "parseFloat": "number", "parseInt": "integer", "isInteger": "integer", "isSafeInteger": "integer",
	"isFinite": "number", "isNaN": "number", "floor": "number", "round": "number", "ceil": "number", "abs": "number", "trunc": "number",
	"Boolean": "boolean", "isArray": "array", "String": "", "decodeURIComponent": "", "structuredClone": "", "resolve": "",
	"freeze": "", "from": "", "Set": "", "Map": "", "fromEntries": "", "URLSearchParams": "",
}

var formatChecks = map[string]string{"URL": "url", "canParse": "url", "isURL": "url", "Date": "date", "isEmail": "email", "isUUID": "uuid"}

func (r *reader) libraryCall(callee *library, args []value) value {
	name, subject := callee.last().name, arg(args, 0)
	if kind, ok := converters[name]; ok {
		guess(subject, kind)
		return subject
	}
	if _, isRequest := subject.(*request); isRequest && name == "URL" {
		return subject
	}
	if callee.module == "Date" {
		name = "Date"
	}
	if format, ok := formatChecks[name]; ok {
		for _, field := range fieldsOf(subject) {
			field.Format = format
		}
		return nil
	}
	switch table, _ := subject.(object); callee.module + "." + name {
	case "next/headers.headers":
		return r.root(Header)
	case "next/headers.cookies":
		return r.root(Cookie)
	case "Math.random", "crypto.randomInt", "node:crypto.randomInt":
		r.found.Random = true
		return nil
	case "Math.min", "Math.max":
		all := either(args...)
		compare(all, all, true)
		return each(all, func(one value) value {
			if _, ok := one.(float64); ok {
				return nil
			}
			return one
		})
	case "JSON.parse", "Promise.all":
		return subject
	case "Object.keys":
		return keysOf(table)
	case "Object.values", "Object.entries":
		var items list
		for _, key := range table.keys() {
			if items = append(items, table[key]); name == "entries" {
				items[len(items)-1] = list{key, table[key]}
			}
		}
		return items
	case "Object.hasOwn":
		return r.subscript(subject, arg(args, 1))
	case "Object.assign":
		merged := object{}
		maps.Copy(merged, table)
		for _, more := range args {
			merge(merged, more)
		}
		return merged
	}
	if among(name, "compare compareSync") { // a password against its hash
		compare(subject, arg(args, 1), false)
	}
	if validated, ok := r.validation(callee, args); ok {
		return validated
	}
	r.callBack(args)
	called := &library{callee.module, slices.Clone(callee.links)}
	if len(called.links) == 0 {
		called = called.then("")
	}
	if last := &called.links[len(called.links)-1]; last.args == nil {
		last.args = args
	}
	return called
}
