package inputs

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

const (
	maxSteps      = 200_000
	maxFieldDepth = 5
)

type reader struct {
	repo     *source.Repo
	found    *Route
	env      map[string]string
	declared map[*syntax.Node]*scope
	active   map[*syntax.Node]int
	steps    int
}

func (r *reader) reach(node *syntax.Node) {
	if !slices.Contains(r.found.Reached, node) {
		r.found.Reached = append(r.found.Reached, node)
	}
}

func (r *reader) eval(node *syntax.Node, in *scope) value {
	if r.steps++; node == nil || r.steps > maxSteps {
		return nil
	}
	if text, ok := node.StringValue(); ok {
		return text
	}
	if node.IsFunction() {
		return &closure{node, in}
	}
	switch node.Type {
	case "as_expression", "satisfies_expression":
		v := r.eval(node.Child(0), in)
		r.applyType(node.Child(1), v)
		return v
	case "parenthesized_expression", "await_expression", "non_null_expression", "spread_element":
		return r.eval(node.Child(0), in)
	case "number":
		if number, err := strconv.ParseFloat(strings.ReplaceAll(node.Text(), "_", ""), 64); err == nil {
			return number
		}
	case "true", "false":
		return node.Type == "true"
	case "regex":
		return regex(node.Field("pattern").Text())
	case "template_string":
		return r.template(node, in)
	case "identifier", "shorthand_property_identifier":
		return r.lookup(node.Text(), node, in)
	case "this":
		if holder := in.holder("this"); holder != nil {
			return holder.names["this"]
		}
		return r.eval(node.Enclosing("class_declaration", "class"), nil)
	case "member_expression":
		return r.member(r.eval(node.Field("object"), in), node.Field("property").Text())
	case "subscript_expression":
		return r.subscript(r.eval(node.Field("object"), in), r.eval(node.Field("index"), in))
	case "array":
		var items list
		for _, child := range node.Children {
			item := r.eval(child, in)
			if spreadItems, ok := item.(list); ok && child.Is("spread_element") {
				items = append(items, spreadItems...)
			} else {
				items = append(items, item)
			}
		}
		return items
	case "object":
		return r.object(node, in)
	case "class_declaration", "abstract_class_declaration", "class", "enum_declaration":
		return r.object(node.Field("body"), in)
	case "call_expression", "new_expression":
		return r.invoke(node, in)
	case "binary_expression":
		return r.binary(node, in)
	case "unary_expression":
		return r.unary(node, in)
	case "ternary_expression":
		r.eval(node.Field("condition"), in)
		return either(r.eval(node.Field("consequence"), in), r.eval(node.Field("alternative"), in))
	case "assignment_expression", "augmented_assignment_expression":
		return r.assign(node, in)
	default:
		r.statement(node, in)
	}
	return nil
}

func (r *reader) statement(node *syntax.Node, in *scope) {
	if in == nil {
		in = &scope{names: object{}}
	}
	switch node.Type {
	case "variable_declarator":
		v := r.eval(node.Field("value"), in)
		r.applyType(node.Field("type"), v)
		r.bind(node.Field("name"), v, in)
	case "return_statement":
		in.returned = either(in.returned, r.eval(node.Child(0), in))
	case "for_in_statement":
		subject := r.eval(node.Field("right"), in)
		if record, ok := subject.(object); ok {
			subject = keysOf(record)
		}
		for _, element := range r.elements(subject) {
			r.bind(node.Field("left"), element, in)
			r.eval(node.Field("body"), in)
		}
	case "switch_statement":
		subject := r.eval(node.Field("value"), in)
		for _, branch := range node.Field("body").Items() {
			compare(subject, r.eval(branch.Field("value"), in), false)
		}
		r.eval(node.Field("body"), in)
	case "type_annotation", "type_arguments", "interface_declaration", "type_alias_declaration":
	default:
		for _, child := range node.Children {
			r.eval(child, in)
		}
	}
}

func keysOf(record object) list {
	var keys list
	for _, key := range record.keys() {
		keys = append(keys, key)
	}
	return keys
}

// elements returns what a loop over v takes, and at least one turn.
func (r *reader) elements(v value) []value {
	var all []value
	for _, one := range alternatives(v) {
		switch one := one.(type) {
		case list:
			for _, item := range one[:min(len(one), 12)] {
				all = append(all, asData(item))
			}
		case input:
			if one.Place == Body && one.aspect == "" && len(one.Path) < maxFieldDepth && one.Kind != "string" {
				one.Kind = "array"
				one = input{Field: one.Child(Element)}
			}
			all = append(all, one)
		}
	}
	if len(all) == 0 {
		return []value{nil}
	}
	return all
}

func (r *reader) template(node *syntax.Node, in *scope) value {
	var text strings.Builder
	known, at := true, node.Start+1
	for _, child := range node.Children {
		if child.Is("template_substitution") {
			part, ok := spell(r.eval(child.Child(0), in))
			text.WriteString(syntax.Unescape(string(node.File.Source[at:child.Start])) + part)
			known, at = known && ok, child.End
		}
	}
	if !known || at >= node.End {
		return nil
	}
	return text.String() + syntax.Unescape(string(node.File.Source[at:node.End-1]))
}

// object evaluates an object literal, a class body or an enum. A class and its instances are one object.
func (r *reader) object(node *syntax.Node, outer *scope) value {
	if r.active[node] > 0 {
		return nil
	}
	r.active[node]++
	defer func() { r.active[node]-- }()
	made := object{}
	own := &scope{names: object{"this": made}, outer: outer}
	for _, member := range node.Items() {
		switch member.Type {
		case "pair":
			key := member.Field("key").Key()
			if computedKey := member.Field("key"); computedKey.Is("computed_property_name") {
				if key, _ = spell(r.eval(computedKey.Child(0), outer)); key == "" {
					key = strings.ToLower(computedKey.Child(0).Field("property").Text()) // [Segments.BODY]
				}
			}
			if made[key] = r.eval(member.Field("value"), outer); member.Field("value").Is("call_expression", "object", "array") && outer == nil {
				r.reach(member)
			}
		case "shorthand_property_identifier":
			made[member.Text()] = r.eval(member, outer)
		case "method_definition":
			made[member.Field("name").Key()] = &closure{member, own}
		case "public_field_definition", "enum_assignment":
			made[member.Field("name").Key()] = r.eval(member.Field("value"), own)
		case "spread_element":
			merge(made, r.eval(member, outer))
		}
	}
	return made
}

func merge(into object, from value) {
	if members, ok := as[object](from); ok {
		maps.Copy(into, members)
	}
	if whole, ok := as[input](from); ok {
		into[spread] = whole
	}
}

var requestPlaces = map[string]Place{
	"body": Body, "query": Query, "searchParams": Query, "params": Param, "headers": Header, "cookies": Cookie, "signedCookies": Cookie,
}

func (r *reader) root(place Place) input {
	r.found.ReadsBody = r.found.ReadsBody || place == Body
	return input{Field: r.found.Roots[place]}
}

func (r *reader) member(of value, key string) value {
	return each(of, func(one value) value {
		switch one := one.(type) {
		case *request:
			if place, ok := requestPlaces[key]; ok {
				return r.root(place)
			}
			if key == "url" || key == "nextUrl" {
				return one
			}
			return one.own[key]
		case input:
			switch {
			case key == "length" && len(one.Path) > 0:
				return input{one.Field, "length"}
			case one.Place == Cookie && len(one.Path) > 0:
				return one // cookies.get("a").value
			case one.aspect == "" && key != "" && len(one.Path) < maxFieldDepth && (one.Place == Body || len(one.Path) == 0):
				return input{Field: one.Child(key)}
			}
		case object:
			if member, ok := one[key]; ok {
				return member
			}
			return r.member(one[spread], key)
		case module:
			return r.exported(one.file, key)
		case *library:
			if one.module == "process" && one.last().name == "env" {
				if text, ok := r.env[key]; ok {
					return text
				}
				return nil
			}
			return one.then(key)
		}
		return nil
	})
}

func (r *reader) subscript(of, index value) value {
	if key, ok := index.(string); ok {
		return r.member(of, key)
	}
	if table, ok := of.(object); ok {
		var members []value
		for _, key := range table.keys() {
			compare(index, key, false)
			members = append(members, table[key])
		}
		return either(members...)
	}
	if whole, ok := of.(input); ok && len(whole.Path) == 0 {
		return each(index, func(key value) value { name, _ := key.(string); return r.member(of, name) })
	}
	return either(r.elements(of)...)
}

func (r *reader) unary(node *syntax.Node, in *scope) value {
	operand := r.eval(node.Field("argument"), in)
	switch node.Field("operator").Text() {
	case "typeof":
		return each(operand, func(one value) value {
			if field, ok := one.(input); ok {
				return input{field.Field, "typeof"}
			}
			return nil
		})
	case "+":
		guess(operand, "number")
		return operand
	case "-":
		if number, ok := operand.(float64); ok {
			return -number
		}
	case "!":
		if node.Parent.Is("unary_expression") {
			guess(r.eval(node.Field("argument"), in), "boolean")
		}
	}
	return nil
}

func (r *reader) binary(node *syntax.Node, in *scope) value {
	left, right := r.eval(node.Field("left"), in), r.eval(node.Field("right"), in)
	switch operator := node.Field("operator").Text(); operator {
	case "||", "??":
		return r.withDefault(left, right)
	case "&&":
		return right
	case "===", "!==", "==", "!=", "<", "<=", ">", ">=":
		ordered := strings.ContainsAny(operator, "<>")
		compare(left, right, ordered)
		compare(right, left, ordered)
	case "in":
		r.subscript(right, left)
	case "+", "-", "*", "/", "%":
		return arithmetic(operator, left, right)
	}
	return nil
}

func arithmetic(operator string, left, right value) value {
	a, leftNumber := left.(float64)
	b, rightNumber := right.(float64)
	if leftNumber && rightNumber {
		return map[string]value{"+": a + b, "-": a - b, "*": a * b}[operator]
	}
	if head, ok := left.(string); ok {
		if tail, ok := spell(right); ok {
			return head + tail
		}
		return nil
	}
	var fields computed
	for _, operand := range []value{left, right} {
		if operator != "+" {
			guess(operand, "number")
		}
		inner, _ := as[computed](operand)
		for _, field := range slices.Concat(inner, fieldsOf(operand)) {
			addOnce((*[]*Field)(&fields), field)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	return fields
}

func (r *reader) assign(node *syntax.Node, in *scope) value {
	target, v := node.Field("left").Unwrap(), r.eval(node.Field("right"), in)
	if node.Is("augmented_assignment_expression") {
		v = either(arithmetic("+", r.eval(target, in), v), v)
	}
	switch {
	case target.Is("identifier"):
		if holder := in.holder(target.Text()); holder != nil {
			holder.names[target.Text()] = either(v, holder.names[target.Text()])
		}
	case target.Is("member_expression"):
		key := target.Field("property").Text()
		switch owner := r.eval(target.Field("object"), in).(type) {
		case *request:
			owner.own[key] = v
		case object:
			owner[key] = either(v, owner[key])
		}
	case target.Is("object_pattern", "array_pattern") && in != nil:
		r.bind(target, v, in)
	}
	return v
}
