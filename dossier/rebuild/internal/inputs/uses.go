package inputs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

var (
	// placeNames are the request's members, and validatorPlaces the functions that name a field in text: body("title").
	placeNames = map[string]Place{
		"body": Body, "json": Body, "formData": Body, "query": Query, "searchParams": Query, "params": Param,
		"headers": Header, "get": Header, "header": Header, "cookies": Cookie, "signedCookies": Cookie,
	}
	validatorPlaces = map[string]Place{"body": Body, "check": Body, "query": Query, "param": Param}
)

// uses follows the request by name through a route's code. It evaluates nothing. A nil field stands for the request itself.
type uses struct {
	*Source
	route *Route
	seen  map[*syntax.Node]bool
}

func (u *uses) find(node *syntax.Node) bool {
	path, named := node.Field("arguments").Child(0).StringValue()
	switch place := validatorPlaces[node.Field("function").Text()]; {
	case named && place != "":
		field := u.route.Root(place)
		for key := range strings.SplitSeq(strings.TrimSuffix(path, ".*"), ".") {
			field = field.Child(strings.Replace(key, "*", Element, 1), 0)
		}
		chain := node
		for chain.Role == "object" || chain.Role == "function" {
			chain = chain.Parent
		}
		field.hear(u.expand(strings.TrimPrefix(chain.Text(), node.Text())))
	case !node.Is("identifier"):
	case node.Text() == "req" || node.Text() == "request":
		u.follow(node, nil)
	case node.Text() == "searchParams" || node.Text() == "params":
		u.follow(node, u.route.Root(placeNames[node.Text()]))
	}
	return true
}

// member returns the field that a key of another leads to.
func (u *uses) member(of *Field, key string) (*Field, bool) {
	switch {
	case of == nil && placeNames[key] != "":
		u.route.Form = u.route.Form || key == "formData"
		return u.route.Root(placeNames[key]), true
	case of == nil:
		return nil, key == "url" || key == "nextUrl"
	case key == "length" || key == "" || len(of.Path) > 4 || len(of.Path) > 0 && of.Place != Body:
		return nil, false
	}
	return of.Child(key, 0), true
}

// follow looks at what is done with a node that stands for a field.
func (u *uses) follow(node *syntax.Node, field *Field) {
	if u.seen[node] {
		return
	}
	u.seen[node] = true
	if field != nil && len(field.Path) > 0 {
		field.hear(u.expand(clause(node).Text()))
	}
	onward := func(to *syntax.Node, of *Field, key string) {
		if member, ok := u.member(of, key); ok {
			u.follow(to, member)
		}
	}
	parent := node.Parent
	key, call := parent.Field("property").Text(), parent.Parent
	switch {
	case parent.Unwrap() != parent, node.Role == "left" && isDefault(parent):
		u.follow(parent, field)
	case node.Role == "value" && parent.Is("variable_declarator"):
		u.bind(parent.Field("name"), field)
	case node.Role == "right" && parent.Is("for_in_statement") && field != nil && len(field.Path) > 0:
		u.bind(parent.Field("left"), field.Child(Element, 0))
	case parent.Is("arguments"):
		u.passed(call, slices.Index(parent.Children, node), field)
	case node.Role != "object":
	case parent.Is("subscript_expression"):
		key, _ = parent.Field("index").StringValue()
		onward(parent, field, key)
	case parent.Role != "function":
		onward(parent, field, key)
	case key == "get" || key == "getAll" || key == "header":
		name, _ := call.Field("arguments").Child(0).StringValue()
		onward(call, cmp.Or(field, u.route.Root(Header)), name)
	case field == nil:
		onward(call, nil, key)
	case slices.Contains([]string{"catch", "trim", "toLowerCase"}, key):
		u.follow(call, field)
	case slices.Contains([]string{"map", "forEach", "every", "some", "join"}, key) && len(field.Path) > 0:
		field.Kind = "array"
	}
}

// passed follows an argument into the function that is called, or through a conversion.
func (u *uses) passed(call *syntax.Node, index int, field *Field) {
	callee := cmp.Or(call.Field("function").Field("property"), call.Child(0)).Text()
	if slices.Contains([]string{"URL", "Number", "String", "parseInt", "parseFloat", "parse"}, callee) {
		u.follow(call, field)
	}
	for _, function := range u.route.Reached {
		if parameters := function.Parameters(); function.IsFunction() && function.Symbol() == callee && index < len(parameters) && function != call.Enclosing(syntax.FunctionTypes...) {
			u.bind(parameters[index], field)
		}
	}
}

// bind follows the names that a declaration or a parameter gives to a field and its members.
func (u *uses) bind(pattern *syntax.Node, field *Field) {
	switch {
	case pattern.Is("identifier", "shorthand_property_identifier_pattern"):
		pattern.Enclosing(syntax.FunctionTypes...).Walk(func(use *syntax.Node) bool {
			if use.Is("identifier") && use.Start > pattern.Start && use.Text() == pattern.Text() {
				u.follow(use, field)
			}
			return true
		})
	case pattern.Is("object_pattern"):
		for _, property := range pattern.Children {
			if property.Is("rest_pattern") {
				u.bind(property, field)
			} else if member, ok := u.member(field, cmp.Or(property.Child(0), property).Key()); ok {
				u.bind(property, member)
			}
		}
	case pattern.Is("pair_pattern"):
		u.bind(pattern.Field("value"), field)
	case pattern != nil && !pattern.Is("array_pattern"):
		if fallback := pattern.Field("right"); fallback.Is("number") && field != nil {
			field.hear("number " + fallback.Text())
		}
		u.bind(pattern.Child(0), field)
	}
}

// isDefault matches x || 5 and x ?? {}.
func isDefault(node *syntax.Node) bool {
	operator := node.Field("operator").Text()
	return (operator == "||" || operator == "??") && node.Field("right").Is("number", "string", "object", "array")
}

// clause widens a use of a field to the expression that speaks of it alone, such as typeof name !== "string".
func clause(node *syntax.Node) *syntax.Node {
	for {
		parent := node.Parent
		switch operator := parent.Field("operator").Text(); {
		case parent.Is("arguments") && (len(parent.Children) == 1 || strings.HasPrefix(parent.Parent.Text(), "Math.")):
		case parent.Is("binary_expression") && (isDefault(parent) || operator != "&&" && operator != "||" && operator != "+"):
		case !parent.Is("member_expression", "call_expression", "new_expression", "unary_expression", "parenthesized_expression"):
			return node
		}
		node = parent
	}
}
