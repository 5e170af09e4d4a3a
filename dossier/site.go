package dossier

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/routes"
)

// routeFinder returns a function that gives the route that answers a GET of a path, or nil.
func routeFinder(all []Route) func(path string) *Route {
	patterns := map[int]*regexp.Regexp{}
	return func(path string) *Route {
		var first *Route
		for i, route := range all {
			if route.Method != http.MethodGet && route.Method != "ALL" {
				continue
			}
			if route.Path == "/"+strings.Trim(path, "/") {
				return &all[i]
			}
			if _, compiled := patterns[i]; !compiled {
				patterns[i] = routes.Pattern(route.Path, route.Regexp)
			}
			if first == nil && patterns[i] != nil && patterns[i].MatchString(path) {
				first = &all[i]
			}
		}
		return first
	}
}

// casesOfSite opens a case wherever the source and the crawled site disagree, and ties each page to its route.
func casesOfSite(e *Evidence) []Case {
	if e.Site == nil {
		return nil
	}
	var cases []Case
	find := routeFinder(e.Routes)
	for i := range e.Site.Pages {
		page := &e.Site.Pages[i]
		route := find(page.Path)
		c := Case{Title: "GET " + page.Path}
		item := Item{Source: SourceSite, Text: disagreement(*page, route, e.Mounts)}
		if page.Route, page.Disagreement = "", item.Text; route != nil {
			page.Route = route.Name()
			c = Case{Title: route.Name(), Routes: []string{route.Name()}, File: route.File}
			item.File, item.Line = route.File, route.StartLine
		}
		if item.Text == "" {
			continue
		}
		c.ID, c.Title = "site-"+digest(c.Title), c.Title+" on the running site"
		if known := slices.IndexFunc(cases, func(other Case) bool { return other.ID == c.ID }); known >= 0 {
			cases[known].Evidence = append(cases[known].Evidence, item)
		} else {
			c.Evidence = []Item{item}
			cases = append(cases, c)
		}
	}
	return cases
}

func disagreement(page Page, route *Route, mounts []string) string {
	mounted := slices.ContainsFunc(mounts, func(prefix string) bool { return prefix != "/" && strings.HasPrefix(page.Path+"/", prefix+"/") })
	switch {
	case page.Status == 0, page.RedirectedTo != "":
		// The status is not this path's own.
	case route != nil && page.Status >= 500,
		// With a parameter, 404 may mean only that there is no such record.
		route != nil && routes.IsLiteral(route.Path) && (page.Status == http.StatusNotFound || page.Status == http.StatusMethodNotAllowed):
		return fmt.Sprintf("The source has %s, but the site answers %d for %s.", route.Name(), page.Status, page.Path)
	case route == nil && page.Status < 300 && page.File == "" && !mounted:
		return fmt.Sprintf("The site answers %d for %s, but the source has no such route.", page.Status, page.Path)
	}
	return ""
}
