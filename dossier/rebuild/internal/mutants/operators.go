package mutants

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// The kinds of a mutant.
const (
	FlipComparison = "flip a comparison"
	DropNullCheck  = "drop a null check"
	MoveBound      = "move a bound by one"
	EmptyFunction  = "empty a function"
	DropMiddleware = "drop a middleware"
)

// Mutant is one small change to the source.
type Mutant struct {
	Kind string
	Node *syntax.Node
	// Becomes is the code that runs in place of Node, or for an emptied function, what it returns.
	Becomes string
	Outcome Outcome

	id int
}

// atLoad reports whether the code runs once, when its module loads, so that switching it takes a restart.
func (m *Mutant) atLoad() bool {
	return m.Kind != EmptyFunction && m.Kind != DropMiddleware && m.Node.Enclosing(syntax.FunctionTypes...) == nil
}

// Find lists a file's mutants. isHandler tells a route's handler from middleware that has the same parameters.
func Find(file *syntax.File, isHandler func(*syntax.Node) bool) []*Mutant {
	var found []*Mutant
	add := func(kind string, node *syntax.Node, becomes string) {
		if !node.StartsStatement() {
			found = append(found, &Mutant{Kind: kind, Node: node, Becomes: becomes})
		}
	}
	file.Root.Walk(func(node *syntax.Node) bool {
		switch {
		case node.IsFunction():
			if result, ok := emptied(node, isHandler(node)); ok {
				add(EmptyFunction, node, result)
			}
		case node.Is("binary_expression"):
			binary(node, add)
		case node.Is("if_statement", "ternary_expression"):
			nullChecks(node.Field("condition"), add)
		case node.Is("call_expression"):
			call(node, isHandler, add)
		}
		return true
	})
	return found
}

type adder func(kind string, node *syntax.Node, becomes string)

var (
	opposite = map[string]string{"===": "!==", "!==": "===", "==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
	byOne    = map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
)

func binary(node *syntax.Node, add adder) {
	left, operator, right := node.Field("left"), node.Field("operator").Text(), node.Field("right")
	with := func(operator string) string { return left.Text() + " " + operator + " " + right.Text() }
	if flipped, ok := opposite[operator]; ok {
		add(FlipComparison, node, with(flipped))
	}
	if moved, ok := byOne[operator]; ok {
		add(MoveBound, node, with(moved))
	}
	switch {
	case operator == "??":
		add(DropNullCheck, node, left.Text())
	case opposite[operator] != "" && slices.Contains([]string{"null", "undefined", "-1"}, right.Text()) && byOne[operator] == "":
		add(DropNullCheck, node, strconv.FormatBool(operator[0] == '!'))
	}
}

// nullChecks finds the parts of a condition that ask only whether something is there.
func nullChecks(condition *syntax.Node, add adder) {
	isThing := func(node *syntax.Node) bool {
		return node.Is("identifier", "member_expression", "subscript_expression")
	}
	switch operator := condition.Field("operator").Text(); {
	case condition.Is("parenthesized_expression"):
		nullChecks(condition.Child(0), add)
	case operator == "&&" || operator == "||":
		nullChecks(condition.Field("left"), add)
		nullChecks(condition.Field("right"), add)
	case operator == "!" && isThing(condition.Field("argument")):
		add(DropNullCheck, condition, "false")
	case isThing(condition):
		add(DropNullCheck, condition, "true")
	}
}

var (
	boundMethods = []string{"min", "max", "length", "gt", "gte", "lt", "lte", "greater", "less", "slice", "substring"}
	routeMethods = []string{"get", "post", "put", "patch", "delete", "all"}
	guardName    = regexp.MustCompile(`(?i)auth|jwt|passport|valid|protect|guard|require|\.json$`)
)

func call(node *syntax.Node, isHandler func(*syntax.Node) bool, add adder) {
	method, args := node.Field("function").Field("property").Text(), node.Arguments()
	switch {
	case slices.Contains(boundMethods, method):
		for _, arg := range args {
			if arg.Is("number") && (arg.Text() != "0" || method != "slice") || arg.Is("identifier") && arg.Text() == strings.ToUpper(arg.Text()) {
				add(MoveBound, arg, arg.Text()+" + 1")
			}
		}
	case strings.HasPrefix(method, "is") && len(args) == 1 && args[0].Is("object"): // isLength({ min: 3 })
		for _, pair := range args[0].Children {
			if slices.Contains(boundMethods, pair.Field("key").Key()) {
				add(MoveBound, pair.Field("value"), pair.Field("value").Text()+" + 1")
			}
		}
	case slices.Contains(routeMethods, method) && len(args) > 2, method == "use":
		for i, arg := range args {
			path, _ := args[0].StringValue()
			mounted := method != "use" && i > 0 && i < len(args)-1 && strings.HasPrefix(path, "/") ||
				method == "use" && arg.Is("call_expression") && guardName.MatchString(arg.Field("function").Text()) && arg.Field("function").Text() != "require"
			if mounted && arg.Is("identifier", "member_expression", "call_expression") && !isHandler(arg) {
				add(DropMiddleware, arg, "(req, res, next) => next()")
			}
		}
	}
}

var httpMethod = regexp.MustCompile(`^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$`)

// emptied returns what a function gives back once it is emptied. A handler still answers, so that no test waits for it.
func emptied(function *syntax.Node, isHandler bool) (string, bool) {
	response, next := "", ""
	parameters := function.Parameters()
	for i, parameter := range parameters {
		if pattern := parameter.Field("pattern"); pattern != nil {
			parameter = pattern
		}
		switch name := strings.TrimLeft(parameter.Text(), "_"); {
		case name == "res" || name == "response" && i > 0:
			response = parameter.Text()
		case name == "next" && len(parameters) == 3:
			next = parameter.Text()
		}
	}
	name := function.Field("name")
	if name == nil && function.Parent.Is("variable_declarator") {
		name = function.Parent.Field("name")
	}
	isNamed := name != nil || function.Parent.Is("pair", "assignment_expression", "export_statement", "public_field_definition")
	switch {
	case name.Text() == "constructor" || function.Field("body") == nil || function.Token("set") != nil:
		return "", false
	case next != "" && !isHandler:
		return next + "()", true
	case response != "" && (len(parameters) > 1 || isNamed):
		return response + ".end()", true
	case httpMethod.MatchString(name.Text()):
		return "new Response(null)", true
	}
	return "null", isNamed || isHandler
}

// Instrument returns the file with every mutant in it, each behind a switch, so that one start of the app serves for all.
func Instrument(file *syntax.File, mutants []*Mutant) (source []byte, parses bool) {
	var wraps []syntax.Wrap
	for _, m := range mutants {
		on, target := fmt.Sprintf("globalThis.__clonegate?.(%d)", m.id), m.Node
		if m.Kind == EmptyFunction {
			target = m.Node.Field("body")
		}
		wrap := syntax.Wrap{Start: target.Start, End: target.End, Before: fmt.Sprintf("(%s ? (%s) : (", on, m.Becomes), After: "))"}
		if m.Kind == DropMiddleware {
			wrap.Before, wrap.After = "((m) => typeof m !== 'function' || m.length > 3 || m.stack ? m : (q, s, n) => "+on+" ? n() : m(q, s, n))(", ")"
		} else if target.Is("statement_block") {
			at := target.Start + 1
			if directive := target.Child(0); directive.Is("expression_statement") && directive.Child(0).Is("string") {
				at = directive.End // "use server" must stay first.
			}
			wrap = syntax.Wrap{Start: at, End: at, Before: fmt.Sprintf(";if (%s) return %s;", on, m.Becomes)}
		}
		wraps = append(wraps, wrap)
	}
	return file.Wrapped(wraps)
}
