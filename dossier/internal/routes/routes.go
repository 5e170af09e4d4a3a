// Package routes finds the routes of an Express or a Next.js app in its source.
package routes

import (
	"context"
	"slices"

	"github.com/clonegate/clonegate/dossier/internal/eval"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Route is one method and path.
type Route struct {
	Method, Path string
	// Declared is Path with the constraints on its parameters, as in /:id(\d+).
	Declared       string
	IsPage, IsNext bool
	IsRegexp       bool
	Conditions     []string
	File           string
	// At is the registration or the export. It is nil for a page that is not JavaScript.
	At      *syntax.Node
	Handler Code
	// Shared is the middleware of the app and its routers, and Own is the route's.
	Shared, Own   []Code
	ErrorHandlers []Code
	// Fallbacks are later handlers for the same method and path.
	Fallbacks []Code

	line int
	app  *router
}

// Line is the line of the route's registration: in a chain, that of its own method's name.
func (r Route) Line() int { return max(1, r.line) }

// Code is a handler or a middleware.
type Code struct {
	Name, Module string
	// Node is its definition, if that is in the repo.
	Node *syntax.Node
	// Use is the expression that registers it.
	Use *syntax.Node

	value eval.Value
}

// Problem is code whose routes cannot be known.
type Problem struct {
	At     *syntax.Node
	Reason string
}

// Found is what an app's source says about its routes.
type Found struct {
	Routes   []Route
	Problems []Problem
	// Static holds the paths under which Express serves something that is not a route: files or a dependency.
	Static []string
	// Machine has evaluated the app, and can be asked for more.
	Machine *eval.Machine
}

// File is what Find needs to know about each source file beforehand.
type File struct {
	// Imports are the specifiers of the modules that it loads.
	Imports []string
	// LooksLikeRoutes is the result of the function of that name.
	LooksLikeRoutes bool
}

// Find lists the routes of the app in the folder dir of repo.
// files has an entry for each source file that is not a test.
func Find(ctx context.Context, repo *source.Repo, dir string, files map[string]File) *Found {
	found := &Found{Machine: eval.New(ctx, repo)}
	findExpress(found, repo, dir, files)
	findNext(found, repo, dir)
	if at := found.Machine.CutShort(); at != nil {
		found.problem(at, "the start-up code is too long or too deep to follow from here, so routes may be missing")
	}
	return found
}

// Reach returns the functions that a route's handler and own middleware lead to.
func (f *Found) Reach(route Route) []*syntax.Node {
	var reached []*syntax.Node
	for _, code := range slices.Concat([]Code{route.Handler}, route.Own, route.Fallbacks) {
		reached = append(reached, f.Machine.Reach(code.value)...)
	}
	return reached
}

func (f *Found) problem(at *syntax.Node, reason string) {
	if problem := (Problem{at, reason}); at != nil && !slices.Contains(f.Problems, problem) {
		f.Problems = append(f.Problems, problem)
	}
}

func codeOf(value eval.Value, use *syntax.Node) Code {
	code := Code{Use: use, value: value}
	if fn := eval.Innermost(value); fn != nil {
		code.Node, code.Name = fn.Node, fn.Node.Symbol()
	}
	named := use.Unwrap()
	if unknown, ok := value.(*eval.Unknown); ok && code.Node == nil {
		code.Module = unknown.Module
		if named == nil || named.Is("array", "spread_element") {
			named = unknown.Node
		}
	}
	for named.Is("call_expression") {
		if callee := named.Field("function"); callee.Field("property").Text() == "bind" {
			named = callee.Field("object")
		} else if wrapper, _ := value.(*eval.Object); code.Node != nil && (wrapper == nil || wrapper.Wraps != nil) {
			named = named.Field("arguments").Child(-1).Unwrap()
		} else {
			named = callee
		}
	}
	if named.Is("identifier", "member_expression") && named.End-named.Start <= 80 {
		code.Name = named.Text()
	}
	if code.Name == "" {
		code.Name = "(anonymous)"
	}
	return code
}
