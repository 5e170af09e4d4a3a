package routes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/eval"
)

// maxRoutes bounds the table, which mounting can make grow exponentially.
const maxRoutes = 20_000

// unknownPart stands in a path for what only running would give.
const unknownPart = "<unknown>"

// table flattens routers into routes, in the order in which Express tries them.
type table struct {
	found   *Found
	visited map[*router]bool
	index   map[string]int
	work    int
	// mounted is the current app's middleware so far.
	mounted []mounted
	// firstOfApp is the index of the current app's first route.
	firstOfApp int
}

type mounted struct {
	prefix string
	code   Code
}

// place is where a router is mounted.
type place struct {
	prefix     string
	isRegexp   bool
	conditions []string
	ancestors  []*router
}

func newTable(found *Found) *table {
	return &table{found: found, visited: map[*router]bool{}, index: map[string]int{}}
}

func (t *table) addApp(app *router) {
	t.mounted, t.firstOfApp = nil, len(t.found.Routes)
	t.addRouter(app, place{})
}

func (t *table) addRouter(r *router, outer place) {
	if slices.Contains(outer.ancestors, r) {
		return
	}
	t.visited[r] = true
	for i, l := range r.layers {
		for _, path := range l.paths {
			if t.work++; len(t.found.Routes) >= maxRoutes || t.work > 10*maxRoutes {
				t.found.problem(r.made, fmt.Sprintf("the app has more than %d routes, and the rest are left out", maxRoutes))
				return
			}
			here := outer.extend(path, l.conditions, r)
			switch {
			case l.method == "":
				t.addUse(l, here)
			case isGuard(l, r.layers[i+1:]):
				for _, code := range l.handlers {
					t.mounted = append(t.mounted, mounted{here.prefix + "/$", code})
				}
			default:
				t.addRoute(l, here)
			}
		}
	}
}

// isGuard recognises the .all(check) of route(path).all(check).get(...), which answers nothing itself.
func isGuard(l layer, later []layer) bool {
	return l.method == "ALL" && len(later) > 0 && later[0].at.Field("function").Field("object") == l.at &&
		l.at.Field("function").Field("object").Field("function").Field("property").Text() == "route"
}

func (p place) extend(path eval.Value, conditions []string, from *router) place {
	part := unknownPart
	switch path := path.(type) {
	case string:
		part = path
	case eval.Regexp:
		part, p.isRegexp = "/"+path.Source+"/"+path.Flags, true
	}
	if !strings.HasPrefix(part, "/") && !strings.HasPrefix(part, "{/") {
		part = "/" + part
	}
	if _, isRegexp := path.(eval.Regexp); !isRegexp {
		part = strings.TrimRight(part, "/")
	}
	p.prefix += part
	p.conditions = slices.Concat(p.conditions, conditions)
	p.ancestors = append(slices.Clip(p.ancestors), from)
	return p
}

func (t *table) addUse(l layer, here place) {
	for i, code := range l.handlers {
		if inner := routerIn(code.value); inner != nil {
			t.addRouter(inner, here)
			continue
		}
		last := i == len(l.handlers)-1
		if code.Node == nil && code.Module == "" && last {
			t.found.problem(l.at, "what is mounted here is known only at run time, and may be a router")
		}
		if strings.HasSuffix(code.Name, "static") || last && here.prefix != "" {
			t.found.Static = append(t.found.Static, cleanPath(here.prefix))
		}
		if len(code.Node.Parameters()) != 4 {
			t.mounted = append(t.mounted, mounted{here.prefix, code})
			continue
		}
		for i := t.firstOfApp; i < len(t.found.Routes); i++ {
			if route := &t.found.Routes[i]; covers(here.prefix, route.Declared) {
				route.ErrorHandlers = append(route.ErrorHandlers, code)
			}
		}
	}
}

func (t *table) addRoute(l layer, here place) {
	if strings.Contains(here.prefix, unknownPart) {
		t.found.problem(l.at, "part of the path of "+l.method+" "+here.prefix+" is known only at run time")
		return
	}
	route := Route{
		Method: l.method, Path: here.prefix, Declared: here.prefix, IsRegexp: here.isRegexp,
		Conditions: here.conditions, File: l.at.File.Path, At: l.at, line: l.at.Line(), app: here.ancestors[0],
	}
	if !route.IsRegexp {
		route.Path, route.Declared = cleanPath(withoutConstraints(here.prefix)), cleanPath(here.prefix)
	}
	if verb := l.at.Field("function").Field("property"); verb != nil {
		route.line = verb.Line()
	}
	handlers := l.handlers
	for len(handlers) > 1 && len(handlers[len(handlers)-1].Node.Parameters()) == 4 {
		route.ErrorHandlers = slices.Insert(route.ErrorHandlers, 0, handlers[len(handlers)-1])
		handlers = handlers[:len(handlers)-1]
	}
	if last := len(handlers) - 1; last >= 0 {
		route.Handler, route.Own = handlers[last], handlers[:last]
	}
	key := route.Method + " " + route.Declared
	if i, taken := t.index[key]; taken {
		if first := &t.found.Routes[i]; first.At != route.At {
			first.Fallbacks = append(first.Fallbacks, handlers...)
		}
		return
	}
	for _, earlier := range t.mounted {
		if covers(earlier.prefix, here.prefix) && !slices.ContainsFunc(route.Shared, func(c Code) bool { return c.value == earlier.code.value }) {
			route.Shared = append(route.Shared, earlier.code)
		}
	}
	t.index[key] = len(t.found.Routes)
	t.found.Routes = append(t.found.Routes, route)
}

// covers reports whether middleware mounted at prefix runs for every request to path. A last segment of $ ends the path.
func covers(prefix, path string) bool {
	for prefix = strings.TrimPrefix(prefix, "/"); prefix != ""; {
		var want, got string
		want, prefix, _ = strings.Cut(prefix, "/")
		got, path, _ = strings.Cut(strings.TrimPrefix(path, "/"), "/")
		switch {
		case want == "$":
			return got == ""
		case strings.HasPrefix(want, "*"), strings.HasPrefix(want, "{*"):
			return true
		case !strings.EqualFold(want, got) && (!strings.HasPrefix(want, ":") || got == ""):
			return false
		}
	}
	return true
}

var (
	constraint = regexp.MustCompile(`(:\w+)\((?:[^()]|\([^()]*\))*\)`)
	slashes    = regexp.MustCompile(`//+`)
)

func withoutConstraints(path string) string { return constraint.ReplaceAllString(path, "$1") }

func cleanPath(path string) string {
	if path = strings.TrimRight(slashes.ReplaceAllString(path, "/"), "/"); !strings.HasPrefix(path, "/") {
		return "/" + path
	}
	return path
}
