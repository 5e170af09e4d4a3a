package dossier

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/routes"
	"github.com/clonegate/clonegate/dossier/internal/signals"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// anchor is code that belongs to a route: its registration, its handler, or a function that those lead to.
type anchor struct {
	node   *syntax.Node
	route  string
	direct bool
}

func covers(outer, inner *syntax.Node) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// anchors returns those of each file that has signals.
func (g *gatherer) anchors(files map[string][]signals.Signal) map[string][]anchor {
	anchors := map[string][]anchor{}
	for _, route := range g.found.Routes {
		add := func(n *syntax.Node, direct bool) {
			if n != nil && files[n.File.Path] != nil {
				anchors[n.File.Path] = append(anchors[n.File.Path], anchor{n, nameOf(route), direct})
			}
		}
		// In a chain each call holds those before it, so only its arguments are the route's own.
		add(cmp.Or(route.At.Field("arguments"), route.At), true)
		add(route.Handler.Node, true)
		for _, reached := range g.found.Reach(route) {
			add(reached, false)
		}
	}
	return anchors
}

func nameOf(route routes.Route) string { return route.Method + " " + route.Path }

func (g *gatherer) signals() []Signal {
	files := map[string][]signals.Signal{}
	for _, file := range g.scanned.files {
		if len(file.findings.Signals) > 0 {
			files[file.name] = file.findings.Signals
		}
	}
	shadowed := g.found.Shadowed()
	for _, later := range slices.Sorted(maps.Keys(shadowed)) {
		route := g.found.Routes[later]
		text := fmt.Sprintf("%s never answers, because %s is registered before it.", nameOf(route), nameOf(g.found.Routes[shadowed[later]]))
		files[route.File] = append(files[route.File], signals.Signal{Kind: signals.Smell, Rule: signals.ShadowedRoute, Text: text, Line: route.Line(), About: route.At})
	}
	all := []Signal{}
	if len(files) == 0 {
		return all
	}
	anchors, inBrowser := g.anchors(files), g.scanned.inBrowser(g.repo)
	digests := map[*syntax.Node]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, from := range files[name] {
			if inBrowser[name] {
				from = from.InBrowser()
			}
			signal := Signal{Kind: from.Kind, Rule: from.Rule, Text: from.Text, Says: Decision(from.Says), File: name, Line: from.Line}
			if from.Kind != signals.Smell {
				signal.Text = clip(g.masker.Mask(from.Text), 600)
			}
			subject := g.tie(&signal, from.About, anchors[name])
			if from.About.Parent != nil {
				signal.Code = g.excerpt(from.About)
				if digests[subject] == "" {
					// Unmasked, a short PIN could be found again from its digest.
					digests[subject] = digest(g.masker.Mask(formatting.Replace(subject.Text())))
				}
				signal.Digest = digests[subject]
			}
			all = append(all, signal)
		}
	}
	return all
}

var formatting = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "'", `"`, ";", "")

// tie gives a signal its routes and its symbol, and returns the code that it is part of.
func (g *gatherer) tie(signal *Signal, about *syntax.Node, anchors []anchor) *syntax.Node {
	subject, symbol := signals.Subject(about)
	declared := signals.Declared(about)
	var own *syntax.Node
	for _, a := range anchors {
		// A comment above a registration is about that route, but one above a whole function of them is not.
		above := a.direct && about.Parent != nil && covers(about, a.node) && !declared.IsFunction() && !declared.Is("class_declaration") &&
			!about.Is("if_statement", "try_statement")
		if !above && !covers(a.node, declared) && !covers(a.node, about) {
			continue
		}
		if !slices.Contains(signal.Routes, a.route) {
			signal.Routes = append(signal.Routes, a.route)
		}
		if a.direct && (own == nil || covers(a.node, own)) {
			own = a.node
		}
	}
	// A route written inside a set-up function is a subject of its own.
	if own.Is("arguments") || own != nil && subject != nil && !covers(own, subject) {
		if symbol = ""; own.IsFunction() {
			symbol = own.Symbol()
		}
		subject = own
	}
	signal.Symbol = symbol
	if signal.Routes == nil && subject == nil {
		g.tieToUsers(signal, about, anchors)
	}
	return cmp.Or(subject, about)
}

// tieToUsers ties a signal that lies outside every function to the code that it concerns: what uses
// the constant that it is on, or else the routes of a Next.js file.
func (g *gatherer) tieToUsers(signal *Signal, about *syntax.Node, anchors []anchor) {
	if about.Is("export_statement") {
		about = about.Field("declaration")
	}
	var users []*syntax.Node
	if name := about.First("variable_declarator").Field("name"); name.Is("identifier") {
		about.File.Root.Walk(func(n *syntax.Node) bool {
			if n.Is("identifier") && n != name && n.Text() == name.Text() {
				users = append(users, n)
			}
			return true
		})
	}
	var symbols []string
	for _, user := range users {
		_, symbol := signals.Subject(user)
		symbols = append(symbols, symbol)
		for _, a := range anchors {
			if covers(a.node, user) && !slices.Contains(signal.Routes, a.route) {
				signal.Routes = append(signal.Routes, a.route)
			}
		}
	}
	if symbols = slices.Compact(symbols); len(symbols) == 1 {
		signal.Symbol = symbols[0]
	}
	if signal.Routes != nil {
		return
	}
	for _, route := range g.found.Routes {
		if route.IsNext && route.File == signal.File {
			signal.Routes = append(signal.Routes, nameOf(route))
		}
	}
}

// twins groups each component that has a signal with those that resemble it, itself first.
func (g *gatherer) twins(found []Signal) [][]Span {
	wanted := map[[2]string]bool{}
	for _, signal := range found {
		wanted[[2]string{signal.File, signal.Symbol}] = true
	}
	var components []signals.Component
	for _, file := range g.scanned.files {
		components = append(components, file.findings.Components...)
	}
	span := func(c signals.Component) Span {
		return Span{Name: c.Name, File: c.File, StartByte: c.Start, EndByte: c.End, StartLine: c.StartLine, EndLine: c.EndLine}
	}
	var groups [][]Span
	for i, component := range components {
		if !wanted[[2]string{component.File, component.Name}] {
			continue
		}
		group := []Span{span(component)}
		for j := 0; j < len(components) && len(group) <= maxListed; j++ {
			if i != j && component.Resembles(components[j]) {
				group = append(group, span(components[j]))
			}
		}
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:5])
}
