// Package inputs reads what a route takes from a request, and what it checks it against.
//
// It follows the request through the route's middleware, its handler and what they call,
// taking every branch and running nothing. What it finds are hints: the running app has the last word.
package inputs

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Place is the part of a request that a field is in.
type Place string

// The places.
const (
	Body   Place = "body"
	Query  Place = "query"
	Param  Place = "path"
	Header Place = "header"
	Cookie Place = "cookie"
)

// Element is the step of a Field's path into an array.
const Element = "[]"

// Field is one input, with what the source says about it.
type Field struct {
	Place Place
	Path  []string
	// Kind is string, number, integer, boolean, array or object, or "" when nothing tells.
	Kind string
	// Format is email, url, uuid, date or datetime.
	Format string
	// Lengths and Bounds are the numbers that its length and its value are held against.
	Lengths, Bounds []float64
	// Thresholds are numbers that a sum or product with other fields is held against.
	Thresholds []Threshold
	// Choices are the literals that it is compared with; Known are those that come from the app's data.
	Choices, Known []any
	// Prefixes are what it is expected to start with, and Patterns the regular expressions that test it.
	Prefixes, Patterns []string
	// Default stands in when it is absent.
	Default any
	// Children are an object's members, or an array's one Element.
	Children []*Field
}

// Threshold is a bound on a value that is computed from a field and others.
type Threshold struct {
	Value  float64
	Others []*Field
}

// Name spells the field's path: items[].price.
func (f *Field) Name() string {
	return strings.ReplaceAll(strings.Join(f.Path, "."), "."+Element, Element)
}

// Key is the last name in the field's path.
func (f *Field) Key() string {
	for _, key := range slices.Backward(f.Path) {
		if key != Element {
			return key
		}
	}
	return ""
}

// Child returns the member of f with this key, and adds it if it is new.
func (f *Field) Child(key string) *Field {
	if f.Place == Header {
		key = strings.ToLower(key)
	}
	for _, child := range f.Children {
		if child.Path[len(f.Path)] == key {
			return child
		}
	}
	child := &Field{Place: f.Place, Path: append(slices.Clone(f.Path), key)}
	f.Children = append(f.Children, child)
	return child
}

// Descendants lists the fields under f, parents first.
func (f *Field) Descendants() []*Field {
	var all []*Field
	for _, child := range f.Children {
		all = append(append(all, child), child.Descendants()...)
	}
	return all
}

func (f *Field) guessKind(kind string) {
	if f.Kind == "" || f.Kind == "number" && kind == "integer" {
		f.Kind = kind
	}
}

// Route is what one route reads and reaches.
type Route struct {
	// Roots holds a nameless field for each place.
	Roots map[Place]*Field
	// ReadsBody is set when the body is used, even if only as a whole.
	ReadsBody bool
	// Form is set when the body is read as form data.
	Form bool
	// Random is set when the code draws random numbers.
	Random bool
	// Reached are the functions and declarations that the route was followed through.
	Reached []*syntax.Node
}

// Mentions reports whether the reached code holds text, in any letter case.
func (r *Route) Mentions(text string) bool {
	return slices.ContainsFunc(r.Reached, func(node *syntax.Node) bool {
		return strings.Contains(strings.ToLower(node.Text()), strings.ToLower(text))
	})
}

// Read follows one route. env holds the values of process.env that are known.
func Read(repo *source.Repo, route dossier.Route, env map[string]string) *Route {
	found := &Route{Roots: map[Place]*Field{}}
	for _, place := range []Place{Body, Query, Param, Header, Cookie} {
		found.Roots[place] = &Field{Place: place}
	}
	r := &reader{repo: repo, found: found, env: env, declared: map[*syntax.Node]*scope{}, active: map[*syntax.Node]int{}}
	args := []value{&request{own: object{}}, object{"locals": object{}}, nil}
	if route.Framework == "next" {
		args[1] = object{"params": input{Field: found.Roots[Param]}}
	}
	for _, span := range route.Middleware {
		r.enter(span, args)
	}
	if route.Handler != nil {
		r.enter(*route.Handler, args)
	}
	return found
}

// enter evaluates the expression that registers a handler, so that validate(schema) knows its schema.
func (r *reader) enter(span dossier.Span, args []value) {
	if use := span.Use; use != nil {
		r.handle(r.eval(r.nodeAt(use.File, use.StartByte, use.EndByte), nil), args)
	}
	if node := r.nodeAt(span.File, span.StartByte, span.EndByte); node != nil && !slices.Contains(r.found.Reached, node) {
		if function := node.First(syntax.FunctionTypes...); node.Is("export_statement") && function != nil {
			node = function
		}
		r.handle(r.eval(node, nil), args)
	}
}

func (r *reader) nodeAt(name string, start, end int) *syntax.Node {
	if name == "" || end == 0 {
		return nil
	}
	file, err := r.repo.Parse(name)
	if err != nil {
		return nil
	}
	return file.At(start, end)
}

// handle gives the request to whatever was registered.
func (r *reader) handle(handler value, args []value) {
	switch handler := handler.(type) {
	case *closure:
		r.call(handler, args)
	case list:
		for _, each := range handler {
			r.handle(each, args)
		}
	case oneOf:
		r.handle(list(handler), args)
	case *library:
		r.libraryMiddleware(handler, args)
	}
}

func addOnce[T comparable](to *[]T, item T) {
	if len(*to) < 24 && !slices.Contains(*to, item) {
		*to = append(*to, item)
	}
}
