package inputs

import (
	"slices"
	"strings"
)

// validation reads schema.parse(input) and its like in zod, joi and yup, and returns what the call would.
func (r *reader) validation(callee *library, args []value) (value, bool) {
	name, subject := callee.last().name, arg(args, 0)
	switch {
	case name == "matchedData":
		return r.root(Body), true
	case name == "run" && callee.module == "express-validator":
		r.libraryMiddleware(callee, nil)
		return nil, true
	case among(name, "attempt assert") && strings.Contains(callee.module, "joi"), name == "validate" && len(callee.links) == 1:
		r.applySchema(arg(args, 1), subject)
	case among(name, "parse parseAsync safeParse safeParseAsync validate validateAsync validateSync"):
		r.applySchema(callee, subject)
	default:
		return nil, false
	}
	switch {
	case strings.HasPrefix(name, "safeParse"):
		return object{"data": subject}, true
	case name == "validate" && callee.module != "yup":
		return object{"value": subject}, true
	}
	return subject, true
}

var (
	schemaKinds = map[string]string{
		"string": "string", "isString": "string", "number": "number", "isFloat": "number", "isNumeric": "number",
		"int": "integer", "integer": "integer", "isInt": "integer", "toInt": "integer",
		"boolean": "boolean", "bool": "boolean", "isBoolean": "boolean", "array": "array", "isArray": "array",
	}
	schemaFormats = map[string]string{
		"email": "email", "isEmail": "email", "url": "url", "uri": "url", "isURL": "url", "uuid": "uuid", "guid": "uuid", "isUUID": "uuid",
		"date": "date", "isDate": "date", "datetime": "datetime", "isoDate": "datetime", "isISO8601": "datetime",
	}
)

// applySchema gives the fields of subject what a schema says of them.
func (r *reader) applySchema(schema, subject value) {
	if r.steps++; r.steps > maxSteps {
		return
	}
	for _, one := range alternatives(schema) {
		switch one := one.(type) {
		case object:
			for _, key := range one.keys() {
				r.applySchema(one[key], r.member(subject, key))
			}
		case list:
			for _, member := range one {
				r.applySchema(member, subject)
			}
		case *library:
			for _, link := range narrowed(one.links) {
				r.applyRule(link, subject)
			}
		}
	}
}

// narrowed carries out pick, omit and shape, so that the members which they leave out are not taken for fields.
func narrowed(links []link) []link {
	links = slices.Clone(links)
	for i, narrowing := range links {
		mask, _ := arg(narrowing.args, 0).(object)
		for j := range links[:i] {
			members, ok := arg(links[j].args, 0).(object)
			if !ok || !among(links[j].name, objectRules) {
				continue
			}
			if narrowing.name == "shape" && mask == nil && i+1 < len(links) {
				if member, ok := members[links[i+1].name].(*library); ok {
					return slices.Concat(member.links, links[i+2:])
				}
			}
			if among(narrowing.name, "pick omit") {
				kept := object{}
				for key, member := range members {
					if _, named := mask[key]; named == (narrowing.name == "pick") {
						kept[key] = member
					}
				}
				links[j].args = []value{kept}
			}
		}
	}
	return links
}

const objectRules = "object strictObject looseObject keys shape extend append merge compile concat and or union optional nullable pipe"

func (r *reader) applyRule(rule link, subject value) {
	first := arg(rule.args, 0)
	if among(rule.name, objectRules) {
		r.applySchema(first, subject)
	}
	if callback, ok := first.(*closure); ok && among(rule.name, "refine superRefine custom transform") {
		r.call(callback, []value{subject})
	}
	if among(rule.name, "array items of") {
		if guess(subject, "array"); first != nil {
			r.applySchema(first, either(r.elements(subject)...))
		}
	}
	for _, field := range fieldsOf(subject) {
		if kind, ok := schemaKinds[rule.name]; ok {
			field.guessKind(kind)
		}
		if format, ok := schemaFormats[rule.name]; ok {
			field.Format = format
		}
		field.applyLimits(rule)
	}
}

func (f *Field) applyLimits(rule link) {
	first := arg(rule.args, 0)
	limits := &f.Lengths
	if f.Kind == "number" || f.Kind == "integer" {
		limits = &f.Bounds
	}
	switch rule.name {
	case "min", "max", "length", "gt", "gte", "lt", "lte", "greater", "less", "moreThan", "lessThan":
		if number, ok := as[float64](first); ok {
			addOnce(limits, number)
		}
	case "positive", "nonnegative", "negative", "nonpositive", "nonempty", "notEmpty":
		addOnce(limits, 0)
	case "isLength", "isInt", "isFloat", "isArray":
		options, _ := first.(object)
		for _, key := range options.keys() {
			if number, ok := as[float64](options[key]); ok {
				addOnce(limits, number)
			}
		}
	case "enum", "nativeEnum", "literal", "valid", "oneOf", "isIn", "equals":
		choices := rule.args
		if items, ok := first.(list); ok {
			choices = items
		} else if table, ok := first.(object); ok {
			choices = nil
			for _, key := range table.keys() {
				choices = append(choices, table[key])
			}
		}
		compare(input{Field: f}, either(choices...), false)
	case "regex", "pattern", "matches":
		if pattern, ok := first.(regex); ok {
			matches(input{Field: f}, pattern)
		}
	case "startsWith":
		if prefix, ok := first.(string); ok {
			addOnce(&f.Prefixes, prefix)
		}
	case "default":
		defaultTo(input{Field: f}, first)
	}
}

var validatorPlaces = map[string]Place{"body": Body, "check": Body, "query": Query, "param": Param, "header": Header, "cookie": Cookie}

// libraryMiddleware reads a dependency's middleware by its arguments: a validator chain,
// a table of schemas such as celebrate's, or a handler inside a wrapper.
func (r *reader) libraryMiddleware(middleware *library, args []value) {
	for i, link := range middleware.links {
		if place, ok := validatorPlaces[link.name]; ok && middleware.module == "express-validator" {
			for _, name := range r.elements(either(arg(link.args, 0), list{arg(link.args, 0)})) {
				path, _ := name.(string)
				var subject value = r.root(place)
				for key := range strings.SplitSeq(path, ".") {
					if key == "*" {
						subject = either(r.elements(subject)...)
					} else {
						subject = r.member(subject, key)
					}
				}
				r.applySchema(&library{links: middleware.links[i+1:]}, subject)
			}
			return
		}
		for _, argument := range link.args {
			table, _ := argument.(object)
			for _, key := range table.keys() {
				if place, ok := requestPlaces[key]; ok {
					r.applySchema(table[key], r.root(place))
				}
			}
			if handler, ok := argument.(*closure); ok && args != nil {
				r.call(handler, args)
			}
		}
	}
}
