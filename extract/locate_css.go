package extract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/extract/internal/served"
	"github.com/clonegate/clonegate/internal/pass/observe"
)

// ruleSite returns the @keyframes rule or the transition declaration behind an effect.
func (l *locator) ruleSite(e *entry, details map[string]string) (Site, string) {
	rule, asked := l.rules.Answer(e.document.key, e.Record)
	switch {
	case !asked:
		l.unasked++
		return Site{Note: "its rule was not looked up"}, ""
	case rule.Failure != "":
		return Site{Note: rule.Failure}, ""
	case rule.InAttribute && len(e.Stack) > 0:
		return l.callSite(e)
	}
	if rule.Selector != "" {
		details["selector"] = rule.Selector
	}
	isKeyframes := Mechanism(e.Mechanism) != CSSTransition
	if at, ok := l.inSheet(e.document, rule, isKeyframes); ok {
		found := l.locate(at.file, at.line, at.column)
		return found.Site, found.library
	}
	pattern := looseText(rule.Text)
	if isKeyframes {
		pattern = `@(?:-webkit-)?keyframes\s+` + regexp.QuoteMeta(rule.Text) + `\s*\{`
	} else if rule.Text == "" {
		pattern = `transition[\w-]*\s*:`
	}
	if rule.InAttribute {
		if site, ok := l.inStyleAttribute(e, rule.Text); ok {
			return site, ""
		}
	}
	return l.madeByScript(e, pattern, rule.Selector)
}

// looseText is a pattern for text with any spacing, since the browser writes a changed sheet out afresh.
func looseText(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(regexp.QuoteMeta(text)), `\s*`), `0\.`, `0?\.`)
}

// inSheet turns a position in a style sheet into one in its file. It is false unless the file holds the rule there.
func (l *locator) inSheet(d *document, rule observe.Rule, isKeyframes bool) (filePosition, bool) {
	sheet := rule.Sheet
	if !rule.Placed || rule.InAttribute || sheet.IsConstructed {
		return filePosition{}, false
	}
	line, column, address := rule.Line+sheet.StartLine, rule.Column, sheet.SourceURL
	if rule.Line == 0 {
		column += sheet.StartColumn
	}
	if sheet.IsInline && (sheet.HasSourceURL || address == "") {
		address = d.url
	}
	at, ok := l.inDocument(d, address, line, column)
	if !ok {
		return at, false
	}
	offset, _ := at.file.Offset(at.line, at.column)
	before, rest := at.file.Content[:offset], at.file.Content[offset:]
	if !isKeyframes {
		name, _, _ := strings.Cut(rule.Text, ":")
		return at, strings.HasPrefix(rest, name)
	}
	// The browser gives the position of the name.
	start := strings.LastIndexByte(before, '@')
	if start < 0 || !strings.HasSuffix(strings.ToLower(strings.TrimSpace(before[start:])), "keyframes") {
		return at, false
	}
	at.line, at.column = at.file.Position(start)
	return at, true
}

func (l *locator) inStyleAttribute(e *entry, declaration string) (Site, bool) {
	file := l.files.Get(e.document.url)
	if file == nil || declaration == "" {
		return Site{}, false
	}
	name, _, _ := strings.Cut(declaration, ":")
	var offsets []int
	for _, tag := range file.Tags() {
		at := strings.Index(file.Content[tag.Start:tag.End], name+":")
		if at >= 0 && "#"+tag.Attributes["id"] == e.Target {
			return l.siteAtOffset(file, tag.Start+at), true
		}
		if at >= 0 && strings.Contains(tag.Attributes["style"], declaration) {
			offsets = append(offsets, tag.Start+at)
		}
	}
	if len(offsets) != 1 {
		return Site{}, false
	}
	return l.siteAtOffset(file, offsets[0]), true
}

// madeByScript traces CSS or markup that is in no served sheet or tag: to the one place where
// a served file spells it out, or else to the call that handed it to the browser.
func (l *locator) madeByScript(e *entry, pattern, selector string) (Site, string) {
	wanted, err := regexp.Compile(pattern)
	if err != nil || pattern == "" {
		return Site{Note: "it was made at run time"}, ""
	}
	if found, ok := l.spelledOnce(wanted); ok {
		return found.Site, found.library
	}
	holders := slices.DeleteFunc(slices.Clone(l.texts), func(text *entry) bool { return text.document != e.document || !wanted.MatchString(text.Text) })
	if len(holders) > 1 {
		holders = slices.DeleteFunc(holders, func(text *entry) bool { return !strings.Contains(text.Text, selector) })
	}
	if len(holders) != 1 {
		return Site{Note: "it was made at run time, and no single place in the served files spells it out"}, ""
	}
	return l.callSite(holders[0])
}

func (l *locator) spelledOnce(wanted *regexp.Regexp) (located, bool) {
	places, known := l.spelled[wanted.String()]
	if !known {
		for _, file := range slices.Concat(l.files.All(served.Script), l.files.All(served.Document), l.files.All(served.Style)) {
			for _, at := range wanted.FindAllStringIndex(file.Content, 2) {
				line, column := file.Position(at[0])
				places = append(places, filePosition{file, line, column})
			}
		}
		l.spelled[wanted.String()] = places
	}
	if len(places) != 1 {
		return located{}, false
	}
	return l.locate(places[0].file, places[0].line, places[0].column), true
}

// elementSite returns the SMIL element behind an effect.
func (l *locator) elementSite(e *entry) (Site, string) {
	if len(e.Stack) > 0 {
		return l.callSite(e)
	}
	element := e.Element
	// An SVG that a script fetched and put in the page is a file too.
	for _, file := range append([]*served.File{l.files.Get(e.document.url)}, l.files.All(served.Document)...) {
		if file == nil {
			continue
		}
		twins := slices.DeleteFunc(slices.Clone(file.Tags()), func(tag served.Tag) bool {
			return len(tag.Attributes) != len(element.Attributes) || !tag.Is(element.Tag, element.Attributes)
		})
		if len(twins) > 0 {
			return l.siteAtOffset(file, twins[min(max(element.Nth, 0), len(twins)-1)].Start), ""
		}
	}
	pattern := `(?i)<` + regexp.QuoteMeta(element.Tag) + `\s`
	if name := element.Attributes["attributeName"]; name != "" {
		pattern += `[^<>]*attributeName=\\?["']?` + regexp.QuoteMeta(name) + `\b`
	}
	return l.madeByScript(e, pattern, "")
}
