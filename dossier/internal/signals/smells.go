package signals

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/eval"
	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// The smells.
const (
	ClientCredential = "client-side-credential"
	FixedCredential  = "hard-coded-credential"
	SwallowedError   = "swallowed-error"
	ShadowedRoute    = "shadowed-route"
)

// InBrowser restates a smell for a file that turned out to be sent to the browser.
func (s Signal) InBrowser() Signal {
	if subject, name := Subject(s.About); s.Rule == FixedCredential && !strings.HasPrefix(name, "getServerSideProps") &&
		!strings.Contains(subject.Field("body").Child(0).Text(), "use server") {
		s.Rule, s.Text = ClientCredential, "A password or other credential is checked only on the client, where any visitor can read it or skip the check."
	}
	return s
}

// smellAt also returns the declaration that the smell depends on, if there is one.
func (f *Findings) smellAt(n *syntax.Node) (smell Signal, related *syntax.Node, found bool) {
	switch n.Type {
	case "binary_expression":
		if !n.Field("operator").Is("===", "!==", "==", "!=") {
			break
		}
		left, right := n.Field("left").Unwrap(), n.Field("right").Unwrap()
		if !namesCredential(left) && !namesCredential(right) {
			break
		}
		for _, sides := range [][2]*syntax.Node{{left, right}, {right, left}} {
			given, expected := sides[0], sides[1]
			// The name of a table's entry says little, as in path === ROUTES.resetPassword.
			if _, table := constantOf(expected); table != nil && expected.Is("member_expression") && !namesCredential(given) {
				continue
			}
			if value, declaration, fixed := fixedValue(expected); fixed && !given.Is("unary_expression", "string", "number", "undefined", "null") {
				f.Secrets = append(f.Secrets, value)
				return fixedCredential(n), declaration, true
			}
		}
	case "call_expression":
		callee := n.Field("function")
		if callee.Field("property").Text() != "includes" || !namesCredential(n.Field("arguments").Child(0)) {
			break
		}
		// A list of passwords that are too weak is no check of a credential.
		list, declaration := constantOf(callee.Field("object").Unwrap())
		if _, _, fixed := fixedValue(list.Child(0)); !fixed || !list.Is("array") || refusedList.MatchString(callee.Text()) {
			break
		}
		for _, item := range list.Children {
			value, _, _ := fixedValue(item)
			f.Secrets = append(f.Secrets, value)
		}
		return fixedCredential(n), declaration, true
	case "catch_clause":
		body, handler := n.Field("body"), n.Enclosing(syntax.FunctionTypes...)
		if body != nil && strings.Trim(body.Text(), "{} \t\r\n") == "" && eval.IsRequestHandler(handler) {
			text := "An empty catch hides an error while a request is handled."
			return Signal{Kind: Smell, Rule: SwallowedError, Text: text, Line: n.Line(), About: n.Parent}, nil, true
		}
	}
	return Signal{}, nil, false
}

func fixedCredential(check *syntax.Node) Signal {
	text := "A password or other credential is compared with a value that is fixed in the code."
	return Signal{Kind: Smell, Rule: FixedCredential, Text: text, Line: check.Line(), About: statementOf(check)}
}

var refusedList = regexp.MustCompile(`(?i)common|weak|banned|block|black|deny|forbid|bad|disallow`)

var inputSuffix = regexp.MustCompile(`(?i)_?(input|value|field|attempt|guess|entered)$`)

// namesCredential looks through what reads a form's field, as in passwordInput.value.trim().
func namesCredential(n *syntax.Node) bool {
	switch {
	case n.Is("identifier"):
		name := inputSuffix.ReplaceAllString(n.Text(), "")
		// A bare token is as often a parser's.
		return name == "pw" || name != "token" && secrets.IsName(name)
	case n.Is("member_expression"):
		if name := n.Field("property").Text(); !slices.Contains([]string{"value", "current", "trim", "toLowerCase"}, name) {
			return secrets.IsName(name) && (name != "token" || strings.HasPrefix(n.Text(), "req"))
		}
		return namesCredential(n.Field("object").Unwrap())
	case n.Is("subscript_expression"):
		return n.Field("index").Is("string") && secrets.IsName(n.Field("index").Key())
	case n.Is("call_expression"):
		if name, ok := n.Field("arguments").Child(0).StringValue(); ok {
			return secrets.IsName(strings.Trim(name, ":? "))
		}
		return n.Field("function").Is("member_expression") && len(n.Arguments()) == 0 && namesCredential(n.Field("function"))
	}
	return false
}

var publicVariable = regexp.MustCompile(`^(process\.env\.(NEXT_PUBLIC|REACT_APP)_|import\.meta\.env\.VITE_)`)

// fixedValue reports whether n is the same for every visitor: a literal, a constant, or a variable that is built into the bundle.
func fixedValue(n *syntax.Node) (value string, declaration *syntax.Node, fixed bool) {
	switch {
	case n.Is("string", "template_string"):
		value, fixed = n.StringValue()
		return value, nil, fixed && len(value) >= 3 && value != "undefined" && value != "null"
	case n.Is("number"):
		return n.Text(), nil, len(n.Text()) >= 4
	case n.Is("member_expression"):
		if initial, declaration := constantOf(n); initial.Is("string", "template_string", "number") {
			value, _, fixed = fixedValue(initial)
			return value, declaration, fixed
		}
		return "", nil, publicVariable.MatchString(n.Text())
	case n.Is("binary_expression") && n.Field("operator").Is("||", "??"):
		if value, _, fixed = fixedValue(n.Field("right")); !fixed {
			return fixedValue(n.Field("left"))
		}
		return value, nil, true
	case !n.Is("identifier"):
		return "", nil, false
	}
	if initial, declaration := constantOf(n); declaration != nil {
		value, _, fixed = fixedValue(initial)
		return value, declaration, fixed
	}
	// An imported constant is fixed where it is sent to the browser; on a server it may come from the environment.
	name := n.Text()
	return "", nil, name == strings.ToUpper(name) && secrets.IsName(name) && isClientModule(n.File)
}

// constantOf returns the initial value of a variable of n's file, or of a property of one, and the statement
// that declares it. Any other expression is its own value.
func constantOf(n *syntax.Node) (initial, declaration *syntax.Node) {
	if n.Is("member_expression") {
		object, declaration := constantOf(n.Field("object").Unwrap())
		for _, pair := range object.Items() {
			if pair.Is("pair") && pair.Field("key").Key() == n.Field("property").Text() {
				return pair.Field("value").Unwrap(), declaration
			}
		}
		return nil, nil
	} else if !n.Is("identifier") {
		return n, nil
	}
	name := n.Text()
	for block := n.Enclosing("statement_block", "program"); block != nil; block = block.Enclosing("statement_block", "program") {
		for _, statement := range block.Children {
			declared := statement
			if statement.Is("export_statement") {
				declared = statement.Field("declaration")
			}
			for _, declarator := range declared.Items() {
				if declarator.Is("variable_declarator") && declarator.Field("name").Text() == name {
					if initial = declarator.Field("value").Unwrap(); initial.Is("identifier") || declarator.End > n.Start && declarator.Start < n.Start {
						initial = nil
					}
					return initial, statement
				}
			}
		}
	}
	return nil, nil
}

func isClientModule(file *syntax.File) bool {
	return strings.Contains(file.Root.Child(0).Text(), "use client") || bytes.Contains(file.Source, []byte("useState"))
}

func statementOf(n *syntax.Node) *syntax.Node {
	for n.Parent != nil && !n.Parent.Is("statement_block", "program", "class_body", "switch_case") {
		n = n.Parent
	}
	return n
}

var smellTopics = map[string]*regexp.Regexp{
	FixedCredential: regexp.MustCompile(`(?i)pass(word|code|phrase)|credential|secret|\bpin\b|client.side|on the client|in the browser|hard.?coded`),
	SwallowedError:  regexp.MustCompile(`(?i)\b(errors?|catch|failures?|swallow\w*)\b`),
}

// explanation returns what a person said about this very smell: in a comment on its statement or on
// the constant that it uses, or in one on the code around it that names its topic.
func explanation(smell Signal, related *syntax.Node, comments []Signal) string {
	subject, _ := Subject(smell.About)
	for _, comment := range comments {
		around, _ := Subject(comment.About)
		nearby := subject != nil && around == subject || comment.About.Start <= smell.About.Start && smell.About.End <= comment.About.End
		if comment.Says != "" && (comment.About == smell.About || comment.About == related || nearby && smellTopics[smell.Rule].MatchString(comment.Text)) {
			return comment.Says
		}
	}
	return ""
}
