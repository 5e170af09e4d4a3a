package syntax

import (
	"regexp"
	"strconv"
	"strings"
)

// FunctionTypes are the node types that have parameters and a body.
var FunctionTypes = []string{
	"arrow_function", "function_expression", "function_declaration", "method_definition",
	"generator_function", "generator_function_declaration",
}

// IsFunction reports whether n is a function or a method.
func (n *Node) IsFunction() bool { return n.Is(FunctionTypes...) }

// Parameters returns a function's parameters. A lone arrow parameter is a bare identifier.
func (n *Node) Parameters() []*Node {
	if lone := n.Field("parameter"); lone != nil {
		return []*Node{lone}
	}
	return n.Field("parameters").Items()
}

// Arguments returns the arguments of a call or a new expression.
func (n *Node) Arguments() []*Node {
	if list := n.Field("arguments"); list.Is("arguments") {
		return list.Children
	}
	return nil
}

// Unwrap looks through parentheses, await and TypeScript's assertions.
func (n *Node) Unwrap() *Node {
	for {
		switch {
		case n.Is("parenthesized_expression", "as_expression", "satisfies_expression",
			"non_null_expression", "await_expression", "instantiation_expression"):
			n = n.Child(0)
		case n.Is("type_assertion"):
			n = n.Child(-1)
		default:
			return n
		}
	}
}

// StringValue returns the value of a string literal, or of a template without substitutions.
func (n *Node) StringValue() (string, bool) {
	if !n.Is("string", "template_string") || n.First("template_substitution") != nil || n.End-n.Start < 2 {
		return "", false
	}
	return Unescape(string(n.File.Source[n.Start+1 : n.End-1])), true
}

// Key returns the name that a property's key spells, quoted or not.
func (n *Node) Key() string {
	if text, ok := n.StringValue(); ok {
		return text
	}
	return n.Text()
}

var escape = regexp.MustCompile(`(?s)\\(u\{[0-9a-fA-F]{1,6}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|\r\n|.)`)

var shortEscapes = map[string]string{
	"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\x00", "\n": "", "\r\n": "",
}

// Unescape decodes the escapes in the inside of a string or template literal.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(match string) string {
		body := match[1:]
		if decoded, ok := shortEscapes[body]; ok {
			return decoded
		}
		if code, err := strconv.ParseInt(strings.Trim(body[1:], "{}"), 16, 32); err == nil {
			return string(rune(code))
		}
		return body
	})
}

// Symbol returns the name under which a function or a class is declared, or "".
// It looks through the calls that wrap one, as in const list = catchAsync(() => {}).
func (n *Node) Symbol() string {
	if name := n.Field("name"); name != nil {
		return name.Key()
	}
	for n != nil {
		switch parent := n.Parent; {
		case parent.Is("variable_declarator", "public_field_definition"):
			if name := parent.Field("name"); !name.Is("object_pattern", "array_pattern") {
				return name.Key()
			}
			return ""
		case parent.Is("pair"):
			return parent.Field("key").Key()
		case parent.Is("assignment_expression"):
			if name := parent.Field("left").Field("property").Text(); name != "exports" {
				return name
			}
			return ""
		case parent.Is("arguments") && parent.Child(0) == n:
			n = parent.Parent
		case parent.Is("parenthesized_expression", "as_expression", "satisfies_expression"):
			n = parent
		default:
			return ""
		}
	}
	return ""
}
