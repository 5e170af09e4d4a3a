package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/clonegate/clonegate/internal/evidence"
)

// Selector is a CSS selector that can be matched against a reading.
type Selector struct {
	text  string
	group cascadia.SelectorGroup
}

var anyOf = regexp.MustCompile(`(?i):(?:is|where)\(((?:[^()]|\([^()]*\))*)\)`)

// ParseSelector reads a selector list.
func ParseSelector(text string) (Selector, error) {
	// The library lacks :is and :where, which match what is not outside their list.
	group, err := cascadia.ParseGroup(anyOf.ReplaceAllString(text, ":not(:not($1))"))
	return Selector{text, group}, err
}

// mark returns a copy of a document or shadow root in which each element has the selectors that it matches.
func mark(root *evidence.Node, selectors []Selector) *evidence.Node {
	if len(selectors) == 0 {
		return root
	}
	elements := map[*evidence.Node]*html.Node{}
	var build func(n *evidence.Node, parent *html.Node) *evidence.Node
	build = func(original *evidence.Node, element *html.Node) *evidence.Node {
		n := *original
		n.Children, elements[&n] = slices.Clone(n.Children), element
		for i, child := range n.Children {
			if strings.HasPrefix(child.Tag, "#") {
				n.Children[i] = mark(child, selectors)
			}
		}
		for part := range partsOf(original) {
			switch {
			case part.element != nil:
				inner := elementOf(part.element)
				element.AppendChild(inner)
				n.Children[part.index] = build(part.element, inner)
			case part.unread:
				element.AppendChild(&html.Node{Type: html.ElementNode, Data: "script"})
			case part.text != "":
				element.AppendChild(&html.Node{Type: html.TextNode, Data: part.text})
			}
		}
		return &n
	}
	marked := build(root, &html.Node{Type: html.DocumentNode})
	for n, element := range elements {
		for _, selector := range selectors {
			if n != marked && selector.group.Match(element) {
				n.Marks = append(n.Marks, selector.text)
			}
		}
	}
	return marked
}

func elementOf(n *evidence.Node) *html.Node {
	tag := strings.ToLower(n.Tag)
	element := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	for name, value := range n.Bags[evidence.DOM].All {
		if value == emptyAttribute {
			value = ""
		}
		element.Attr = append(element.Attr, html.Attribute{Key: strings.ToLower(name), Val: value})
	}
	return element
}
