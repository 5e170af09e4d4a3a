package pack

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

const (
	unprovenFile = "spec/unproven.json"
	// bugReason starts the reason of an untested contract that a person took out of the tests.
	bugReason      = "Its behaviour was decided to be a bug"
	neverSucceeded = "No trusted test saw it succeed, so a rebuild that only refuses would pass."
)

// Unproven is behaviour that a rebuild could lack and still pass every test. Route is "" for the app as a whole.
type Unproven struct {
	Route  string `json:"route"`
	Reason string `json:"reason"`
}

// Unproven lists the routes that no trusted test saw succeed, and the lists that none saw filled.
func (p *Package) Unproven() []Unproven {
	answers, filledAnywhere := p.successes(), map[string]bool{}
	lists := map[string]map[string]bool{}
	for route, bodies := range answers {
		lists[route] = map[string]bool{}
		for _, body := range bodies {
			findLists(body, "body", lists[route])
		}
		for place, filled := range lists[route] {
			filledAnywhere[lastName(place)] = filledAnywhere[lastName(place)] || filled
		}
	}
	unproven, seen := []Unproven{}, map[string]bool{}
	for _, route := range p.Routes {
		name := route.Name()
		if route.Unpinned || seen[name] {
			continue
		}
		seen[name] = true
		if len(answers[name]) == 0 {
			unproven = append(unproven, Unproven{name, strings.TrimSpace(neverSucceeded + " " + route.Missing)})
		}
		for _, place := range slices.Sorted(maps.Keys(lists[name])) {
			// What has just been made rightly has empty lists. It is enough that another route shows them filled.
			isNew := (&scenario.Step{Method: route.Method}).Writes() && route.Method != "ALL" && place != "body"
			if !lists[name][place] && (!isNew || !filledAnywhere[lastName(place)]) {
				unproven = append(unproven, Unproven{name, fmt.Sprintf("No trusted test saw an item in its %s, so a rebuild that leaves that list empty would pass.", place)})
			}
		}
	}
	for _, problem := range p.State.Evidence.Unresolved {
		unproven = append(unproven, Unproven{"", fmt.Sprintf("%s:%d may add routes that no test knows: %s.", problem.File, problem.Line, problem.Reason)})
	}
	if len(p.DeniedWrites) > 0 {
		unproven = append(unproven, Unproven{"", "The original was denied a write outside its copy, so its tests may not show it as it is in use."})
	}
	return unproven
}

// successes returns, by route, the bodies that trusted tests expect of requests that succeed.
func (p *Package) successes() map[string][]any {
	routes := map[string]*derive.Route{}
	for _, route := range slices.Backward(p.Routes) { // Of two with one name, the first answers.
		routes[route.Name()] = route
	}
	bodies := map[string][]any{}
	for _, test := range slices.Concat(p.Tests[Visible], p.Tests[HeldOut]) {
		for _, step := range test.Steps {
			if route := routes[step.Route]; route != nil && !step.Setup && succeeds(route, step, test.Expected[step]) {
				body := test.Expected[step].Body
				if object, ok := body.(scenario.Object); ok && len(object) == 0 && !step.Writes() {
					body = []any{} // A map by id is a list too.
				}
				bodies[step.Route] = append(bodies[step.Route], body)
			}
		}
	}
	return bodies
}

func succeeds(route *derive.Route, step *scenario.Step, expected scenario.Expectation) bool {
	// To a read, a redirect is the whole answer only if the route has no other.
	hasOther := route.Inputs.Mentions(".render(", ".json(", ".send(", ".sendFile(") || route.Kind == dossier.KindPage && route.Inputs.Mentions("</")
	answer := scenario.Response{Status: expected.Status, Body: expected.Body, Object: scenario.Object{{Key: "headers", Value: expected.Headers}}}
	return answer.Accepted() && (expected.Status < 300 || step.Writes() || !hasOther)
}

// findLists notes, for each list in an expectation, whether an item of it is asserted.
func findLists(expected any, place string, filled map[string]bool) {
	list := func(hasItems bool, items []any) {
		filled[place] = filled[place] || hasItems
		for _, item := range items {
			findLists(item, place+"[]", filled)
		}
	}
	switch expected := expected.(type) {
	case scenario.Some:
		findLists(scenario.Object(expected), place, filled)
	case scenario.Object:
		for _, member := range expected {
			if member.Key != "errors" && member.Key != "warnings" { // These are empty in a success.
				findLists(member.Value, place+"."+member.Key, filled)
			}
		}
	case []any:
		list(len(expected) > 0, expected)
	case scenario.Listing:
		items := slices.Concat(expected.Own, expected.Includes)
		list(len(items) > 0 || expected.Length > 0, items)
	}
}

func lastName(place string) string { return place[strings.LastIndex(place, ".")+1:] }

var (
	titleOfSuccess = regexp.MustCompile(`(?m)^test\('.* answers 2\d\d( when logged in)?', `)
	mayBeEmptyList = regexp.MustCompile(`\[\]|\blisting\(|\.body\)\.toStrictEqual\(\{\}\)`)
	mayBeRefusal   = regexp.MustCompile(`\.status\)\.toBe\(2\d\d\);\n(.*\.(headers|cookies)\).*\n)*.*\.body\).*\b(errors?: |(success|ok): false)`)
)

// ReadUnproven returns what the package at root cannot show.
func ReadUnproven(root string) ([]Unproven, error) {
	var spec struct {
		Unproven  []Unproven
		Contracts []Untested
		Tests     []struct{ File, Route string }
	}
	if err := ReadJSON(root, unprovenFile, &spec); err != nil || spec.Unproven != nil {
		return spec.Unproven, err
	}
	// The first packages have no such file. Their tests are read instead, and what is in doubt is unproven.
	if err := cmp.Or(ReadJSON(root, UntestedFile, &spec), ReadJSON(root, dependenciesFile, &spec)); err != nil {
		return nil, err
	}
	var unproven []Unproven
	for _, contract := range spec.Contracts {
		if !strings.HasPrefix(contract.Reason, bugReason) {
			unproven = append(unproven, Unproven{contract.Route, neverSucceeded})
		}
	}
	for _, test := range spec.Tests {
		code, err := os.ReadFile(filepath.Join(root, test.File))
		switch {
		case err != nil:
			return nil, err
		case test.Route == "":
		case !titleOfSuccess.Match(code):
			unproven = append(unproven, Unproven{test.Route, neverSucceeded})
		case mayBeEmptyList.Match(code) || mayBeRefusal.Match(code):
			unproven = append(unproven, Unproven{test.Route, "This package does not record whether its tests saw more than empty lists or errors. Generate it again."})
		}
	}
	return unproven, nil
}
