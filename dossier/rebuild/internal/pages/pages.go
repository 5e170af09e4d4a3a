// Package pages pins an app's pages: a screenshot, a sealed archive for the gate, and a test of their text.
package pages

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// Page is one address of a page route.
type Page struct {
	Route *derive.Route
	Path  string
	Test  *scenario.Scenario
	// Shown is set when the address answers with a page, and not with a redirect or a refusal.
	Shown bool
	// LoggedIn is set when the page is another, or none, without the storage state.
	LoggedIn bool
	// StorageState is the file that a browser visits the page with.
	StorageState string
	// Texts are filled in by Classify.
	Texts []Text

	// Screenshot, Scripted and Archive are filled in by Capture. Scripted are the texts that only a browser shows.
	Screenshot []byte
	Scripted   []string
	Archive    string
}

// Login is a storage state, as a file and as a Cookie header.
type Login struct {
	File, Cookie string
	// InBrowser is set when it holds local storage, which no server sees.
	InBrowser bool
}

// examplesPerRoute is how many addresses of a route with parameters are tested. The last is held out.
const examplesPerRoute = 3

// Find asks the running app for each page route, and returns the addresses that are worth a test.
// examples are paths that the configuration gives for routes with parameters.
func Find(ctx context.Context, origin string, routes []*derive.Route, examples []string, login Login) []*Page {
	f := &finder{ctx: ctx, origin: origin, login: login, links: slices.Clone(examples)}
	routes = slices.DeleteFunc(slices.Clone(routes), func(route *derive.Route) bool { return route.Kind != dossier.KindPage })
	slices.SortStableFunc(routes, func(a, b *derive.Route) int { return strings.Count(a.Path, ":") - strings.Count(b.Path, ":") })
	for _, route := range routes {
		if !derive.Parameter.MatchString(route.Path) {
			f.visit(route, route.Path, false)
			continue
		}
		shown := 0
		for _, path := range f.addresses(route) {
			if shown < examplesPerRoute && !slices.ContainsFunc(f.pages, func(page *Page) bool { return page.Path == path }) && f.shows(path) {
				shown++
				f.visit(route, path, shown == examplesPerRoute)
			}
		}
		if shown == 0 {
			route.Note(`No address of it was found. Give one under "pages" in .dossier/config.json.`)
		} else {
			f.visit(route, derive.Parameter.ReplaceAllString(route.Path, "987654321"), false)
		}
	}
	return f.pages
}

type finder struct {
	ctx    context.Context
	origin string
	login  Login
	links  []string
	pages  []*Page
}

// Fits reports whether an address is one of a route's path.
func Fits(route, address string) bool {
	var pattern strings.Builder
	for i, literal := range derive.Parameter.Split(route, -1) {
		if i > 0 {
			pattern.WriteString(map[bool]string{false: `[^/?#]+`, true: `[^?#]+`}[strings.ContainsAny(route, "*+")])
		}
		pattern.WriteString(regexp.QuoteMeta(literal))
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(address)
}

// addresses tries the links of other pages, then the values in the page's source, then guesses.
func (f *finder) addresses(route *derive.Route) []string {
	paths := slices.DeleteFunc(slices.Clone(f.links), func(link string) bool { return !Fits(route.Path, link) })
	for _, field := range route.Inputs.Root(inputs.Param).Children {
		for _, value := range slices.Concat(field.Choices, field.Known) {
			paths = append(paths, derive.Parameter.ReplaceAllLiteralString(route.Path, scenario.Spell(value)))
		}
	}
	for _, guess := range []string{"1", "2", "3", "example"} {
		paths = append(paths, derive.Parameter.ReplaceAllString(route.Path, guess))
	}
	return paths
}

func (f *finder) get(route, path string, loggedIn bool) (*scenario.Scenario, scenario.Response) {
	step := &scenario.Step{Route: route, Method: "GET", Path: scenario.Text{path}, Page: true}
	if loggedIn {
		step.StorageState, step.Headers = f.login.File, scenario.Object{{Key: "cookie", Value: f.login.Cookie}}
	}
	run := scenario.Play(f.ctx, f.origin, []*scenario.Step{step}, false)
	return &scenario.Scenario{Route: route, Steps: []*scenario.Step{step}, Runs: []*scenario.Run{run}}, run.Responses[step]
}

func (f *finder) shows(path string) bool {
	_, response := f.get("", path, f.login.Cookie != "")
	return response.Status == 200
}

func (f *finder) visit(route *derive.Route, path string, heldOut bool) {
	var anonymous scenario.Response
	for _, loggedIn := range []bool{false, true} {
		if loggedIn && f.login.File == "" {
			break
		}
		test, response := f.get(route.Name(), path, loggedIn)
		doc := read(scenario.Spell(response.Body))
		if loggedIn && response.Status == anonymous.Status && slices.Equal(doc.lines, read(scenario.Spell(anonymous.Body)).lines) {
			if last := len(f.pages) - 1; last >= 0 && f.pages[last].Path == path && f.login.InBrowser {
				f.pages[last].StorageState = f.login.File // The server sends the same, but a script may not show the same.
			}
			break
		}
		if anonymous = response; response.Err != nil || response.Status >= 500 {
			route.Note("%s did not load (status %d).", path, response.Status)
			continue
		}
		test.Name, test.HeldOut, test.Random = fmt.Sprintf("page %s answers %d", path, response.Status), heldOut, route.Inputs.Random()
		if loggedIn {
			test.Name += " when logged in"
		}
		f.links = append(f.links, doc.links...)
		if !route.Unpinned {
			f.pages = append(f.pages, &Page{Route: route, Path: path, Test: test, Shown: response.Status == 200, LoggedIn: loggedIn, StorageState: test.Steps[0].StorageState})
		}
	}
}
