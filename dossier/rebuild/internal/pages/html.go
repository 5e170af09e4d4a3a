package pages

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// document is a page as the server sends it. It must read what support/page.js reads.
type document struct {
	title        string
	lines, links []string
	// streamed is set when parts arrive out of order, behind placeholders.
	streamed bool
}

var (
	unshown = strings.Fields("script style template noscript svg")
	inline  = strings.Fields("b i em strong code small sub sup u s mark abbr")
)

func read(source string) document {
	doc := document{streamed: strings.Contains(source, `<template id="B:`) && strings.Contains(source, `<div hidden id="S:`)}
	var line strings.Builder
	endLine := func() {
		if text := strings.Join(strings.Fields(line.String()), " "); text != "" {
			doc.lines = append(doc.lines, text)
		}
		line.Reset()
	}
	tokens := html.NewTokenizer(strings.NewReader(source))
	for inside := ""; tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.EndTagToken && token.Data == inside:
			inside = ""
		case inside == "title" && doc.title == "":
			doc.title = strings.TrimSpace(token.Data)
		case inside != "", token.Type == html.CommentToken:
		case token.Type == html.TextToken:
			line.WriteString(token.Data)
		case token.Type == html.StartTagToken && (token.Data == "title" || slices.Contains(unshown, token.Data)):
			inside = token.Data
		case !slices.Contains(inline, token.Data):
			endLine()
			for _, attribute := range token.Attr {
				if token.Data == "a" && attribute.Key == "href" && !slices.Contains(doc.links, attribute.Val) {
					doc.links = append(doc.links, attribute.Val)
				}
			}
		}
	}
	endLine()
	return doc
}

// selectors returns the position of each element whose own text is one of the lines.
func selectors(source string, lines []string) []string {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil
	}
	var found []string
	for node := range root.Descendants() {
		if node.Type != html.ElementNode || node.Data == "body" || node.Data == "html" || slices.Contains(unshown, node.Data) {
			continue
		}
		var text strings.Builder
		for child := range node.ChildNodes() {
			if child.Type == html.TextNode {
				text.WriteString(child.Data)
			} else if child.FirstChild != nil && slices.Contains(inline, child.Data) {
				text.WriteString(child.FirstChild.Data)
			}
		}
		if slices.Contains(lines, strings.Join(strings.Fields(text.String()), " ")) {
			found = append(found, position(node))
		}
	}
	return found
}

func position(node *html.Node) string {
	if node.Data == "body" || node.Parent == nil || node.Parent.Type != html.ElementNode {
		return node.Data
	}
	nth := 0
	for sibling := node; sibling != nil; sibling = sibling.PrevSibling {
		if sibling.Type == html.ElementNode && sibling.Data == node.Data {
			nth++
		}
	}
	return fmt.Sprintf("%s > %s:nth-of-type(%d)", position(node.Parent), node.Data, nth)
}

// Lacks returns a text of the expected page that the HTML does not show, or "".
func Lacks(expected *scenario.PageText, source string) string {
	if expected == nil {
		return ""
	}
	doc := read(source)
	squash := func(text string) string { return strings.Join(strings.Fields(text), "") }
	shown := squash(strings.Join(slices.Concat([]string{doc.title}, doc.lines, doc.links), ""))
	for _, text := range slices.Concat([]any{expected.Title}, expected.Texts, expected.Links) {
		if !strings.Contains(shown, squash(scenario.Spell(text))) {
			return scenario.Spell(text)
		}
	}
	return ""
}
