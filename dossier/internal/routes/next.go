package routes

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/eval"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

var nextMethods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

type nextApp struct {
	found      *Found
	repo       *source.Repo
	basePath   string
	extensions []string
	middleware []Code
	taken      map[string]bool
}

func findNext(found *Found, repo *source.Repo, dir string) {
	pkg := repo.PackageOf(path.Join(dir, "package.json"))
	config, configured := repo.ResolvePath(path.Join(dir, "next.config"), "")
	isNext := configured || pkg.Uses("next")
	// Other frameworks have a pages folder too, but app/**/page.tsx is a convention of Next.js alone.
	if !isNext && (pkg.Uses("express") || pkg.Uses("vite") || pkg.Uses("react-scripts") || pkg.Uses("@angular/core")) {
		return
	}
	app := &nextApp{found: found, repo: repo, extensions: []string{"tsx", "ts", "jsx", "js"}, taken: map[string]bool{}}
	if configured {
		app.configure(config)
	}
	for _, name := range []string{"middleware", "src/middleware", "proxy", "src/proxy"} {
		if file, ok := app.special(path.Join(dir, name)); ok {
			app.middleware = append(app.middleware, app.exported(file, path.Base(name), "default"))
		}
	}
	// Next.js ignores src/app when app is at the top, and likewise pages.
	folder := func(name string) string {
		if top := path.Join(dir, name); len(repo.Under(top)) > 0 && repo.AppOf(top+"/page.js") == dir {
			return top
		}
		return path.Join(dir, "src", name)
	}
	app.appRouter(folder("app"))
	if isNext {
		app.pagesRouter(folder("pages"))
	}
}

func (a *nextApp) configure(file string) {
	m := a.found.Machine
	settings := m.Settings(file)
	if settings == nil {
		return
	}
	base := leaves(m.Get(settings, "basePath", nil), 0)
	if known := slices.DeleteFunc(slices.Clone(base), isUnknown); len(known) == 1 && len(eval.Options(m.Get(settings, "basePath", nil))) == len(base) {
		a.basePath, _ = known[0].(string)
	} else if slices.Contains(settings.Keys(), "basePath") && len(base) > 0 {
		tree, _ := a.repo.Parse(file)
		a.found.problem(tree.Root, "basePath is known only at run time, so the routes are listed without it")
	}
	var extensions []string
	for _, value := range leaves(m.Get(settings, "pageExtensions", nil), 0) {
		if extension, ok := value.(string); ok {
			extensions = append(extensions, extension)
		}
	}
	if len(extensions) > 0 {
		a.extensions = extensions
	}
}

// special finds the file that has this path and one of the page extensions.
func (a *nextApp) special(stem string) (string, bool) {
	for _, extension := range a.extensions {
		if a.repo.Has(stem + "." + extension) {
			return stem + "." + extension, true
		}
	}
	return "", false
}

func (a *nextApp) stem(file string) (string, bool) {
	for _, extension := range a.extensions {
		if stem, ok := strings.CutSuffix(file, "."+extension); ok {
			return stem, true
		}
	}
	return "", false
}

func (a *nextApp) appRouter(root string) {
	// A page in a parallel slot is a route only where no ordinary page has its path.
	files := slices.Clone(a.repo.Under(root))
	slices.SortStableFunc(files, func(x, y string) int { return cmp.Compare(strings.Count(x, "/@"), strings.Count(y, "/@")) })
	for _, file := range files {
		stem, _ := a.stem(file)
		url, routable := urlOf(strings.TrimPrefix(path.Dir(file), root), true)
		switch name := path.Base(stem); {
		case !routable:
		case name == "page":
			a.add(Route{Method: "GET", Path: url, IsPage: true, File: file, Own: a.layouts(root, path.Dir(file))}, "default")
		case name == "route":
			exports, _ := a.found.Machine.Load(file).(*eval.Object)
			tree, err := a.repo.Parse(file)
			if err != nil || exports == nil {
				continue
			}
			before := len(a.found.Routes)
			for _, method := range exports.Keys() {
				if slices.Contains(nextMethods, method) {
					a.add(Route{Method: method, Path: url, File: file}, method)
				}
			}
			if len(a.found.Routes) == before && isUnknown(a.found.Machine.Get(exports, "GET", nil)) {
				a.found.problem(tree.Root, "the methods that this route file exports come from code that could not be followed")
			}
		}
	}
}

func (a *nextApp) layouts(root, dir string) []Code {
	var layouts []Code
	if dir != root {
		layouts = a.layouts(root, path.Dir(dir))
	}
	for _, name := range []string{"layout", "template"} {
		if file, ok := a.special(path.Join(dir, name)); ok {
			layouts = append(layouts, a.exported(file, "default"))
		}
	}
	return layouts
}

var (
	methodTest  = regexp.MustCompile(`(?:[mM]ethod\s*[!=]==?|\bcase)\s*['"](GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)['"]`)
	refusesRest = regexp.MustCompile(`\b405\b`)
)

func (a *nextApp) pagesRouter(root string) {
	var shell []Code
	if file, ok := a.special(root + "/_app"); ok {
		shell = []Code{a.exported(file, "default")}
	}
	for _, file := range a.repo.Under(root) {
		stem, isPage := a.stem(file)
		name := strings.TrimSuffix(strings.TrimPrefix(stem, root), "/index")
		if !isPage || source.IsTestCase(file) || strings.HasSuffix(stem, ".d") ||
			slices.Contains([]string{"/_app", "/_document", "/_error", "/_middleware", "/404", "/500"}, name) {
			continue
		}
		url, _ := urlOf(name, false)
		if !strings.HasPrefix(name+"/", "/api/") {
			a.add(Route{Method: "GET", Path: url, IsPage: true, File: file, Own: shell}, "default")
			continue
		}
		// One function takes every method, unless it names some and refuses the rest.
		text, _ := a.repo.Read(file)
		tests := methodTest.FindAllSubmatch(text, -1)
		if len(tests) == 0 || !refusesRest.Match(text) {
			tests = [][][]byte{{nil, []byte("ALL")}}
		}
		for _, test := range tests {
			if a.found.Machine.Default(file) != nil {
				a.add(Route{Method: string(test[1]), Path: url, File: file}, "default")
			}
		}
	}
}

// urlOf turns folders into a path. It returns false for private folders and for interceptions, which have no URL of their own.
func urlOf(folders string, appRouter bool) (string, bool) {
	url := ""
	for segment := range strings.SplitSeq(folders, "/") {
		switch {
		case appRouter && (strings.HasPrefix(segment, "_") || strings.HasPrefix(segment, "(.")):
			return "", false
		case appRouter && (strings.HasPrefix(segment, "@") || strings.HasPrefix(segment, "(") && strings.HasSuffix(segment, ")")):
		case strings.HasPrefix(segment, "[[..."):
			url += "/:" + strings.Trim(segment, "[.]") + "*"
		case strings.HasPrefix(segment, "[..."):
			url += "/:" + strings.Trim(segment, "[.]") + "+"
		case strings.HasPrefix(segment, "[") && strings.HasSuffix(segment, "]"):
			url += "/:" + strings.Trim(segment, "[]")
		default:
			url += "/" + strings.NewReplacer("%5F", "_", "%5f", "_").Replace(segment)
		}
	}
	return url, true
}

func (a *nextApp) add(route Route, export string) {
	route.Path = cleanPath(a.basePath + route.Path)
	if key := route.Method + " " + route.Path; !a.taken[key] {
		a.taken[key] = true
		route.Declared, route.IsNext, route.Shared = route.Path, true, a.middleware
		route.Handler = a.exported(route.File, export)
		if route.At = route.Handler.Use; route.At != nil {
			route.line = route.At.Line()
		}
		a.found.Routes = append(a.found.Routes, route)
	}
}

// exported returns the first of names that file exports, with the export statement as its use.
func (a *nextApp) exported(file string, names ...string) Code {
	m := a.found.Machine
	code := Code{Name: path.Base(file)}
	if !syntax.Supports(file) {
		return code
	}
	for _, name := range names {
		value := m.Get(m.Load(file), name, nil)
		if name == "default" {
			value = m.Default(file)
		}
		if tree, err := a.repo.Parse(file); err == nil && value != nil {
			code = codeOf(value, exportOf(tree, name))
			if name != "default" {
				code.Name = name
			}
			break
		}
	}
	return code
}

func exportOf(file *syntax.File, name string) *syntax.Node {
	for _, statement := range file.Root.Children {
		if !statement.Is("export_statement") {
			continue
		}
		names := eval.DeclaredNames(statement.Field("declaration"))
		for _, specifier := range statement.First("export_clause").Items() {
			names = append(names, specifier.Child(-1))
		}
		if name == "default" && statement.Token("default") != nil || slices.ContainsFunc(names, func(n *syntax.Node) bool { return n.Text() == name }) {
			return statement
		}
	}
	return file.Root
}
