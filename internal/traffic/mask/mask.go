// Package mask puts one fixed value in place of text that varies, before a page gets it.
package mask

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Mask names text that varies.
type Mask struct {
	// Pattern is a regular expression over what the server sends. Its first group is replaced, or else the whole match.
	Pattern string `json:"pattern"`
	// Rationale says why the text does not matter.
	Rationale string `json:"rationale"`
}

// Set is masks that are ready to use.
type Set []compiled

type compiled struct {
	pattern *regexp.Regexp
	// value fits the pattern, so that a number stays a number and a date a date.
	value string
}

// ordinaryPage has nothing that varies.
const ordinaryPage = "<html><body><h1>Welcome back</h1>\n<p>The lamp that you ordered is on its way, and should be with you soon.</p></body></html>"

// Compile refuses a mask that is malformed, or so wide that it would hide any page.
func Compile(masks ...Mask) (set Set, err error) {
	for _, m := range masks {
		c, err := compile(m)
		if err != nil {
			return nil, fmt.Errorf("the mask %#q %w", m.Pattern, err)
		}
		set = append(set, c)
	}
	return set, nil
}

func compile(m Mask) (c compiled, err error) {
	tree, err := syntax.Parse(m.Pattern, syntax.Perl)
	if err != nil {
		return c, fmt.Errorf("is not a regular expression that Go reads (%w); in YAML, put it in single quotes", err)
	}
	c = compiled{regexp.MustCompile(m.Pattern), example(firstGroup(tree, tree))}
	switch {
	case c.pattern.MatchString(""):
		return c, errors.New("matches where there is no text; give the words before the value too, as in 'As of (\\S+)'")
	case Set{c}.swallows([]byte(ordinaryPage)):
		return c, errors.New("is wholesale: give the words before the value too, as in 'As of (\\S+)'")
	case strings.TrimSpace(m.Rationale) == "":
		return c, errors.New("has no rationale; say why the text does not matter")
	}
	return c, nil
}

func firstGroup(tree, otherwise *syntax.Regexp) *syntax.Regexp {
	if tree.Op == syntax.OpCapture {
		return tree
	}
	for _, sub := range tree.Sub {
		if group := firstGroup(sub, nil); group != nil {
			return group
		}
	}
	return otherwise
}

// example spells a short text that fits. Ones make a valid number, date and time alike.
func example(tree *syntax.Regexp) string {
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "1"
	case syntax.OpCharClass:
		for _, r := range "1xXaA " {
			for pair := range slices.Chunk(tree.Rune, 2) {
				if pair[0] <= r && r <= pair[1] {
					return string(r)
				}
			}
		}
		return string(tree.Rune[:min(1, len(tree.Rune))])
	case syntax.OpRepeat:
		return strings.Repeat(example(tree.Sub[0]), max(tree.Min, min(tree.Max, 1)))
	case syntax.OpAlternate:
		return example(tree.Sub[0])
	}
	var text strings.Builder
	for _, sub := range tree.Sub {
		text.WriteString(example(sub))
	}
	return text.String()
}

// Apply returns a body with its masks in place.
func (s Set) Apply(body []byte) []byte {
	for _, c := range s {
		body = c.replace(body, c.value)
	}
	return body
}

func (c compiled) replace(body []byte, value string) []byte {
	var out []byte
	done := 0
	for _, match := range c.pattern.FindAllSubmatchIndex(body, -1) {
		if len(match) > 2 {
			match = match[2:]
		}
		if match[0] >= 0 {
			out = append(append(out, body[done:match[0]]...), value...)
			done = match[1]
		}
	}
	if out == nil && done == 0 {
		return body
	}
	return append(out, body[done:]...)
}

// CheckPage refuses masks that would leave less than half of a document's text to compare.
func (s Set) CheckPage(document []byte) error {
	if !s.swallows(document) {
		return nil
	}
	widest := slices.MinFunc(s, func(a, b compiled) int {
		return textLength(a.replace(document, "")) - textLength(b.replace(document, ""))
	})
	return fmt.Errorf("the mask %#q is wholesale: most of the page's text would be hidden; put only what varies in its group", widest.pattern)
}

func (s Set) swallows(document []byte) bool {
	rest := document
	for _, c := range s {
		rest = c.replace(rest, "")
	}
	return len(rest) < len(document) && 2*textLength(rest) < textLength(document)
}

func textLength(document []byte) (length int) {
	tags, isCode := html.NewTokenizer(bytes.NewReader(document)), false
	for kind := tags.Next(); kind != html.ErrorToken; kind = tags.Next() {
		if kind == html.TextToken && !isCode {
			length += len(bytes.Join(bytes.Fields(tags.Text()), nil))
		}
		name, _ := tags.TagName()
		isCode = kind == html.StartTagToken && (string(name) == "script" || string(name) == "style")
	}
	return length
}
