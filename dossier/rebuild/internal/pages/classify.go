package pages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/record"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// Text is a line of a page.
type Text struct {
	Text    string
	Dynamic bool
	// Why gives the grounds for Dynamic.
	Why string
}

const (
	whyLiteral  = "a literal in the source, and the same in every load"
	whySteady   = "the same in every load"
	whyMeasured = "differed between loads"
	whyClock    = "holds today's date or the time"
	whyModel    = "the vision model says so"
	whySecret   = "looks like a secret"
)

func (p *Page) documents() []document {
	var docs []document
	for _, run := range p.Test.Runs {
		docs = append(docs, read(scenario.Spell(run.Responses[p.Test.Steps[0]].Body)))
	}
	return docs
}

// Classify tells the page's static texts from its dynamic ones, by its recordings and by the source.
func (p *Page) Classify(facts record.Facts) {
	docs := p.documents()
	for _, line := range docs[0].lines {
		text := Text{Text: line, Dynamic: true}
		switch {
		case slices.ContainsFunc(docs, func(doc document) bool { return !slices.Contains(doc.lines, line) }):
			text.Why = whyMeasured
		case facts.Withheld(line):
			text.Text, text.Why = "[masked]", whySecret
		case facts.InSource(line):
			text.Dynamic, text.Why = false, whyLiteral
		case facts.MovesWithTheClock(line):
			text.Why = whyClock
		default:
			text.Dynamic, text.Why = false, whySteady
		}
		p.Texts = append(p.Texts, text)
	}
}

// Reclassify takes a model's word that texts are dynamic. It cannot overrule a literal, and cannot make a text static.
func (p *Page) Reclassify(dynamic []int) {
	for _, i := range dynamic {
		if p.Texts[i].Why == whySteady {
			p.Texts[i].Dynamic, p.Texts[i].Why = true, whyModel
		}
	}
}

var space = regexp.MustCompile(`\s|\\s`)

// Expect completes the page's test from its Texts.
func (p *Page) Expect() {
	step, docs := p.Test.Steps[0], p.documents()
	expected, ok := p.Test.Expected[step]
	if location := p.Test.Runs[0].Responses[step].Header("location"); ok && location != "" {
		expected.Headers = scenario.Object{{Key: "location", Value: location}}
		p.Test.Expected[step] = expected
	}
	if !ok || !p.Shown {
		return
	}
	everywhere := func(has func(document) bool) bool {
		return !slices.ContainsFunc(docs, func(doc document) bool { return !has(doc) })
	}
	page := &scenario.PageText{Texts: []any{}}
	var static []string
	for _, text := range p.Texts {
		switch outline := record.Outline(text.Text); {
		case !text.Dynamic:
			static, page.Texts = append(static, text.Text), append(page.Texts, text.Text)
		case text.Why == whySecret || text.Why == whyModel && !strings.ContainsAny(text.Text, "0123456789") || scenario.AnyTag.MatchString(text.Text):
		case everywhere(func(doc document) bool {
			return slices.ContainsFunc(doc.lines, func(line string) bool { return record.Outline(line) == outline })
		}):
			page.Patterns = append(page.Patterns, space.ReplaceAllString(outline, ""))
		}
	}
	inOrder := everywhere(func(doc document) bool {
		return !doc.streamed && slices.Equal(static, slices.DeleteFunc(slices.Clone(doc.lines), func(line string) bool { return !slices.Contains(static, line) }))
	})
	page.Unordered = !inOrder
	page.Whole = inOrder && everywhere(func(doc document) bool { return len(doc.lines) == len(static) })
	if everywhere(func(doc document) bool { return doc.title == docs[0].title }) {
		page.Title = docs[0].title
	}
	for _, link := range docs[0].links {
		if everywhere(func(doc document) bool { return slices.Contains(doc.links, link) }) {
			page.Links = append(page.Links, link)
		}
	}
	expected.Page = page
	p.Test.Expected[step] = expected
}

// DynamicElements returns selectors for the elements whose text differs even between fresh starts of the app.
func (p *Page) DynamicElements() []string {
	docs := p.documents()
	var varying []string
	for i, text := range p.Texts {
		if text.Why == whyClock || text.Why == whyModel || text.Why == whyMeasured && (p.Test.Random || len(docs) > 1 && !slices.Contains(docs[1].lines, text.Text)) {
			varying = append(varying, docs[0].lines[i])
		}
	}
	return selectors(scenario.Spell(p.Test.Runs[0].Responses[p.Test.Steps[0]].Body), varying)
}
