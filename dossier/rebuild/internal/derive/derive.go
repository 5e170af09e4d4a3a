// Package derive finds the requests that are worth a test.
//
// It searches the running app for a request that each route accepts, guided by the app's
// answers and by the code that each request ran, and then changes one thing at a time.
package derive

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// Route is a route of the app, and what is learned about it.
type Route struct {
	dossier.Route
	Inputs *inputs.Route
	// Unpinned marks behaviour that was decided to be a bug: other tests may lean on the route, but none asserts it.
	Unpinned bool
	// Notes say what could not be tested, and why.
	Notes []string
	// Works is set once it has accepted a request. Until then, Missing tells of its last refusal and what would help.
	Works   bool
	Missing string
}

// Note adds to Notes, unless they say so already.
func (r *Route) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

// Subject is the app to explore.
type Subject struct {
	App    scenario.Server
	Routes []*Route
	// Source reads the traces that Trace returns. Trace is nil for an app that is not watched.
	Source *inputs.Source
	Trace  func() inputs.Trace
	// Accounts are the user's, as fields to sign in with. Secrets are the settings that a request may have to hold.
	Accounts []scenario.Object
	Secrets  []scenario.Secret
	// Walks is how many long sequences of mixed requests to add.
	Walks int
}

// Parameter matches a parameter or a wildcard in a route's path.
var Parameter = regexp.MustCompile(`:(\w+)(?:\([^)]*\))?[?*+]?|\*\w*`)

// endpoint is a route under one method.
type endpoint struct {
	*Route
	method string
	params []*inputs.Field
	// valid is a request that the app accepts if works is set, else the best one tried. sample is its answer.
	valid  picks
	works  bool
	sample attempt
	offers []offer
	// reader and deleter act on what this endpoint makes, and members makes what it lists.
	reader, deleter, members *endpoint
}

func (e *endpoint) reads() bool { return !(&scenario.Step{Method: e.method}).Writes() }

// shape is the path with its parameters' names left out.
func (e *endpoint) shape() string { return Parameter.ReplaceAllString(e.Path, ":") }

type explorer struct {
	Subject
	ctx       context.Context
	endpoints []*endpoint
	sessions  []session
	canaries  []canary
	found     []*scenario.Scenario
	err       error
}

// Explore derives the scenarios of the API routes from the running app. Each has one recording.
// A route that worked in an earlier exploration gets no more.
func Explore(ctx context.Context, subject Subject) ([]*scenario.Scenario, error) {
	x := &explorer{Subject: subject, ctx: ctx}
	for _, route := range x.Routes {
		switch {
		case route.Kind != dossier.KindAPI:
		case route.Regexp:
			route.Note("Its path is a regular expression, from which no request is derived.")
		case route.Method == "ALL":
			x.add(route, "GET")
			x.add(route, "POST")
		default:
			x.add(route, route.Method)
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(x.endpoints), func(e *endpoint) bool { return e.Works })
	x.searchAll()
	x.chooseCanaries()
	for _, e := range x.endpoints {
		if !e.reads() && e.works {
			x.observeEffects(e)
		}
	}
	for _, e := range wanted {
		if progress.Report(ctx, "deriving requests for %s", e.Name()); !e.Unpinned {
			x.exercise(e)
		}
	}
	x.unknownPaths()
	for i := range x.Walks {
		x.walk(i)
	}
	return x.found, cmp.Or(x.err, ctx.Err())
}

func (x *explorer) add(route *Route, method string) {
	if slices.ContainsFunc(x.endpoints, func(e *endpoint) bool { return e.method == method && e.Path == route.Path }) {
		return
	}
	e := &endpoint{Route: route, method: method}
	for i, match := range Parameter.FindAllStringSubmatch(route.Path, -1) {
		e.params = append(e.params, route.Inputs.Root(inputs.Param).Child(cmp.Or(match[1], fmt.Sprint(i)), 0))
	}
	x.endpoints = append(x.endpoints, e)
}

func (x *explorer) working(methods ...string) []*endpoint {
	return slices.DeleteFunc(slices.Clone(x.endpoints), func(e *endpoint) bool { return !e.works || !slices.Contains(methods, e.method) })
}

func (x *explorer) stopped() bool { return x.err != nil || x.ctx.Err() != nil }

func (x *explorer) restart() { x.err = cmp.Or(x.err, x.App.Start(x.ctx)) }

// keep makes a test of a finished draft, unless it brought the app down or harmed other tests.
func (x *explorer) keep(d *draft, e *endpoint, what string, subject *scenario.Step) *scenario.Scenario {
	response := d.response(subject)
	kept := &scenario.Scenario{
		Route: e.Name(), Name: fmt.Sprintf("%s %s with %s answers %d", e.method, e.Path, what, response.Status),
		Steps: d.steps, HeldOut: d.heldOut, Random: e.Inputs.Random(), Runs: []*scenario.Run{d.run},
	}
	switch answered := d.close(); {
	case x.stopped():
	case !answered:
		e.Note("With %s the app crashed or did not answer, so that is not tested.", what)
	case d.risky && x.canaryDied(e):
		e.Note("With %s the request breaks other routes until the app restarts, so that is not tested.", what)
		x.restart()
	case e.Unpinned || d.broken() || !e.works && response.Status >= 500:
	case !slices.ContainsFunc(x.found, func(other *scenario.Scenario) bool { return other.Name == kept.Name }):
		if response.Status == 500 {
			kept.Raises = dossier.ServerError
		}
		x.found = append(x.found, kept)
	}
	return kept
}

// canary is a plain read that must go on working whatever a test has stored.
type canary struct {
	path  string
	steps []*scenario.Step
}

const canariesPerCheck = 5

func (x *explorer) chooseCanaries() {
	for _, e := range x.working("GET") {
		asks := []edits{nil}
		for _, field := range e.fields() {
			if field.Place == inputs.Query && len(field.Choices) == 0 && e.kind(field) == "string" {
				asks = append(asks, edits{field: "a"}) // A search reads every item's text.
			}
		}
		for _, ask := range asks {
			d := x.draft()
			if e.item() == nil && d.response(d.send(e, 0, ask)).OK() {
				x.canaries = append(x.canaries, canary{e.Path, d.steps})
			}
			d.close()
		}
	}
}

func (x *explorer) canaryDied(near *endpoint) bool {
	slices.SortStableFunc(x.canaries, func(a, b canary) int { return sharedPrefix(b.path, near.Path) - sharedPrefix(a.path, near.Path) })
	return slices.ContainsFunc(x.canaries[:min(len(x.canaries), canariesPerCheck)], func(c canary) bool {
		closest := sharedPrefix(c.path, near.Path) >= sharedPrefix(x.canaries[0].path, near.Path)-1
		return closest && !scenario.Play(x.ctx, x.App.Address(), c.steps, true).Responses[c.steps[len(c.steps)-1]].OK()
	})
}

// sharedPrefix counts the leading segments that two paths have in common.
func sharedPrefix(a, b string) int {
	left, right := strings.Split(a, "/"), strings.Split(b, "/")
	n := 0
	for n < min(len(left), len(right)) && left[n] == right[n] {
		n++
	}
	return n
}

// unknownPaths pins the app's own answer to a path that it does not have. A framework's HTML page is not the app's.
func (x *explorer) unknownPaths() {
	for i, path := range []string{"/no-such-path", "/nothing/is/here"} {
		d := x.draft()
		step := d.play(&scenario.Step{Method: "GET", Path: scenario.Text{path}})
		if response := d.response(step); response.Status >= 400 && response.Header("content-type") != "text/html" {
			x.found = append(x.found, &scenario.Scenario{
				Name: fmt.Sprintf("GET %s answers %d", path, response.Status), Steps: d.steps, HeldOut: i > 0, Runs: []*scenario.Run{d.run},
			})
		}
	}
}
