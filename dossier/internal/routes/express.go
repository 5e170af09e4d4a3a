package routes

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/eval"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

func findExpress(found *Found, repo *source.Repo, dir string, files map[string]File) {
	involved, imported := involvedInExpress(repo, files)
	e := &express{found: found, seen: map[*syntax.Node]bool{}}
	e.install()
	m := found.Machine
	m.Eager = func(file string) bool { return involved[file] }

	own := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(file string) bool { return repo.AppOf(file) != dir })
	candidates := slices.DeleteFunc(slices.Clone(own), func(file string) bool { return !involved[file] })
	if len(candidates) == 0 {
		return
	}
	// Each stage is a weaker guess at how the app starts, so the first that gives routes is the last.
	started := startFiles(repo, dir)
	roots := slices.DeleteFunc(slices.Clone(candidates), func(file string) bool { return imported[file] })
	main := slices.DeleteFunc(slices.Clone(roots), isAside)
	for _, stage := range [][]string{started, main, slices.DeleteFunc(slices.Clone(candidates), isAside), candidates} {
		for _, file := range stage {
			m.Load(file)
		}
		for _, file := range stage {
			if !e.hasRoutes() {
				e.callExports(file)
			}
		}
		if e.hasRoutes() {
			break
		}
	}
	table := newTable(found)
	for _, r := range e.routers {
		if r.isApp && !r.mounted {
			table.addApp(r)
		}
	}
	e.reportUnreached(repo, slices.DeleteFunc(own, func(file string) bool { return !files[file].LooksLikeRoutes }), table.visited)
}

// isAside reports whether a file lies where a repo keeps programs other than its app.
func isAside(file string) bool {
	first, _, nested := strings.Cut(file, "/")
	return nested && slices.Contains([]string{"examples", "example", "scripts", "tools", "docs", "benchmarks", "mocks", "mock", "fixtures"}, first)
}

// involvedInExpress returns the files that import Express, directly or through others, and those that any file imports.
func involvedInExpress(repo *source.Repo, files map[string]File) (involved, imported map[string]bool) {
	involved, imported = map[string]bool{}, map[string]bool{}
	var queue []string
	for name, file := range files {
		if slices.ContainsFunc(file.Imports, func(specifier string) bool { return slices.Contains(expressPackages, specifier) }) {
			queue = append(queue, name)
		}
	}
	if len(queue) == 0 {
		return involved, imported
	}
	importers := map[string][]string{}
	for name, file := range files {
		for _, specifier := range file.Imports {
			if target, ok := repo.Resolve(name, specifier); ok {
				importers[target], imported[target] = append(importers[target], name), true
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if !involved[queue[0]] {
			involved[queue[0]] = true
			queue = append(queue, importers[queue[0]]...)
		}
	}
	return involved, imported
}

func (e *express) hasRoutes() bool {
	visited := map[*router]bool{}
	var leadsToRoute func(*router) bool
	leadsToRoute = func(r *router) bool {
		if r == nil || visited[r] {
			return false
		}
		visited[r] = true
		return slices.ContainsFunc(r.layers, func(l layer) bool {
			return l.method != "" || slices.ContainsFunc(l.handlers, func(c Code) bool { return leadsToRoute(routerIn(c.value)) })
		})
	}
	return slices.ContainsFunc(e.routers, func(r *router) bool { return r.isApp && leadsToRoute(r) })
}

// callExports calls what a file exports, for an app that only its tests or its host start.
func (e *express) callExports(file string) {
	m := e.found.Machine
	exported := []eval.Value{m.Load(file)}
	if exports, ok := exported[0].(*eval.Object); ok {
		for _, key := range exports.Keys() {
			exported = append(exported, m.Get(exports, key, nil))
		}
	}
	for _, value := range exported {
		if !e.hasRoutes() {
			m.InvokeBlind(value)
		}
	}
}

// reportUnreached lists what looks like a route but did not become one, so that none is lost in silence.
func (e *express) reportUnreached(repo *source.Repo, files []string, reached map[*router]bool) {
	onReached := map[*syntax.Node]bool{}
	for r := range reached {
		for _, l := range r.layers {
			onReached[l.at] = true
		}
	}
	for _, r := range e.routers {
		for _, l := range r.layers {
			if l.method != "" && !onReached[l.at] {
				e.found.problem(l.at, "its router is not mounted on an app by any code that could be followed")
			}
		}
	}
	for _, name := range files {
		if file, err := repo.Parse(name); err == nil {
			file.Root.Walk(func(n *syntax.Node) bool {
				if !e.seen[n] && looksLikeRoute(n) {
					e.found.problem(n, "it looks like a route, but no code that could be followed from the app's start reaches it")
				}
				return true
			})
		}
	}
}

var (
	routerLikeName = regexp.MustCompile(`(?i)(^app|^server|router|routes?)$`)
	pathLikeName   = regexp.MustCompile(`(?i)(prefix|path|base|url|uri|root|version|route|endpoint)$`)
)

// LooksLikeRoutes reports whether a file holds a call that has the shape of an Express route.
func LooksLikeRoutes(file *syntax.File) bool {
	found := false
	file.Root.Walk(func(n *syntax.Node) bool {
		found = found || looksLikeRoute(n)
		return !found
	})
	return found
}

func looksLikeRoute(n *syntax.Node) bool {
	if n.Type != "call_expression" {
		return false
	}
	callee, args := n.Field("function"), n.Arguments()
	if len(args) == 0 || !callee.Is("member_expression") {
		return false
	}
	verb, last := callee.Field("property").Text(), args[len(args)-1]
	if verb != "route" && (len(args) < 2 || !slices.Contains(verbs[:9], verb)) {
		return false
	}
	owner := callee.Field("object")
	route, _ := args[0].StringValue()
	if strings.HasPrefix(route, "/") && last.IsFunction() && eval.IsRequestHandler(last) {
		return true
	}
	return owner.Is("identifier", "member_expression") && !last.Is("object") &&
		(routerLikeName.MatchString(owner.Text()) || strings.HasPrefix(route, "/") && holdsRouter(owner))
}

// holdsRouter reports whether a top-level variable is declared with what something named like a router returns.
func holdsRouter(variable *syntax.Node) bool {
	found := false
	variable.File.Root.Walk(func(n *syntax.Node) bool {
		if n.Is("variable_declarator") && n.Field("name").Text() == variable.Text() {
			value := n.Field("value").Unwrap()
			found = found || strings.Contains(strings.ToLower(value.Field("function").Text()+value.Field("constructor").Text()), "router")
		}
		return n.Is("program", "export_statement", "lexical_declaration", "variable_declaration")
	})
	return found
}
