// Package signals finds what in one source file calls for a decision or records one: comments that
// state intent, markers, and structural smells.
package signals

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// The kinds of a signal, and what its author may say.
const (
	Intent = "intent"
	Marker = "marker"
	Smell  = "smell"

	Intentional = "intentional"
	Bug         = "bug"
)

// Signal is one finding. Its text is not masked.
type Signal struct {
	Kind, Rule, Text, Says string
	Line                   int
	// About is the statement or member that it is about.
	About *syntax.Node
}

// Findings is what one file holds.
type Findings struct {
	Signals []Signal
	// Secrets are the credentials that are written in it.
	Secrets    []string
	Components []Component
	// InBrowser is set when it is plainly client code, and OnServer when it plainly never is.
	InBrowser, OnServer bool
}

// Read examines a file.
func Read(file *syntax.File) Findings {
	found := Findings{Signals: fromComments(file)}
	comments := slices.Clone(found.Signals)
	file.Root.Walk(func(n *syntax.Node) bool {
		if value, ok := secrets.At(n); ok {
			found.Secrets = append(found.Secrets, value)
		}
		found.noteSide(n)
		if smell, related, ok := found.smellAt(n); ok {
			smell.Says = explanation(smell, related, comments)
			found.Signals = append(found.Signals, smell)
		}
		if component, ok := componentAt(n); ok {
			found.Components = append(found.Components, component)
		}
		return true
	})
	found.InBrowser = found.InBrowser && !found.OnServer
	slices.SortStableFunc(found.Signals, func(a, b Signal) int { return cmp.Compare(a.Line, b.Line) })
	return found
}

func (f *Findings) noteSide(n *syntax.Node) {
	switch n.Type {
	case "string":
		switch text := n.File.Source[n.Start:n.End]; string(bytes.Trim(text, `"'`)) {
		case "use client":
			f.InBrowser = true
		case "use server":
			f.OnServer = f.OnServer || n.Parent.Parent == n.File.Root
		case "server-only", "express", "next/server", "next/headers":
			f.OnServer = true
		}
	case "identifier":
		switch string(n.File.Source[n.Start:n.End]) {
		case "useState", "useEffect", "localStorage", "sessionStorage":
			f.InBrowser = true
		case "document", "window":
			f.InBrowser = f.InBrowser || n.Role == "object" && browserMember.MatchString(n.Parent.Field("property").Text())
		}
	case "jsx_attribute":
		f.InBrowser = f.InBrowser || bytes.HasPrefix(n.File.Source[n.Start:n.End], []byte("on"))
	}
}

var (
	browserMember = regexp.MustCompile(`^(getElement|querySelector|addEventListener|location|prompt|cookie|forms|localStorage)`)
	foreignFolder = regexp.MustCompile(`(^|/)(vendors?|third[_-]party|generated|__generated__|(public|static|assets)/(.*/)?(libs?|plugins))/`)
	foreignHeader = regexp.MustCompile(`^\s*/\*!|@generated|(?i:auto-?generated|code generated .* do not edit)`)
)

// IsForeign reports whether a file is vendored or generated, so that its comments are not the app's authors'.
func IsForeign(file *syntax.File) bool {
	isMinified := len(file.Source) > 2000 && len(file.Source)/file.Line(len(file.Source)) > 500
	return isMinified || foreignFolder.MatchString(file.Path) ||
		len(file.Comments) > 0 && file.Comments[0].Line() <= 3 && foreignHeader.MatchString(file.Comments[0].Text())
}

// Subject returns the component or function that n is, declares or lies in, with its name.
// It is the outermost one that has a name, but a method rather than its class.
func Subject(n *syntax.Node) (subject *syntax.Node, name string) {
	for at := Declared(n); at != nil; at = at.Parent {
		if at.IsFunction() && at.Symbol() != "" {
			subject, name = at, at.Symbol()
		} else if at.IsFunction() && at.Parent.Is("export_statement") {
			subject, name = at, "default"
		} else if at.Is("class_declaration", "class", "abstract_class_declaration") && subject == nil {
			subject, name = at, at.Symbol()
		} else if at.Is("class_declaration", "class", "abstract_class_declaration") && at.Symbol() != "" {
			name = at.Symbol() + "." + name
		}
	}
	return subject, name
}

// Declared returns the function that a statement declares, as const f = wrap(() => {}) does, or else the statement.
func Declared(statement *syntax.Node) *syntax.Node {
	for n := statement; n != nil; n = n.Unwrap() {
		switch {
		case n.IsFunction(), n.Is("class_declaration"):
			return n
		case n.Is("export_statement", "lexical_declaration", "variable_declaration", "expression_statement"):
			n = n.Child(-1)
		case n.Is("variable_declarator", "pair", "public_field_definition"):
			n = n.Field("value")
		case n.Is("assignment_expression"):
			n = n.Field("right")
		case n.Is("call_expression"):
			n = n.Field("arguments").Child(0)
		default:
			return statement
		}
	}
	return statement
}
