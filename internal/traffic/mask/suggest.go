package mask

import (
	"regexp"
	"slices"
	"strings"
)

const (
	longestLead = 100

	date  = `\d{4}-\d\d-\d\d`
	clock = `\d\d?:\d\d(?::\d\d)?`
	uuid  = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
)

var (
	// dates are the ways to write a day, and shapes all that a suggested group can be, the narrowest first.
	dates  = []string{date + `[T ]` + clock, date, `\d\d?[./]\d\d?[./]\d{4}`, `[A-Z][a-z]{2,8} \d\d?, \d{4}`, `\d\d? [A-Z][a-z]{2,8} \d{4}`}
	shapes = slices.Concat(dates, []string{clock, uuid, `\d+`, `\d+\.\d+`, `\d+ms`, `\w+`})

	piece        = regexp.MustCompile(strings.Join(slices.Concat(dates, []string{clock, uuid, `\d+\.\d+`, `\w+`, `(?s:.)`}), "|"))
	wordsBefore  = regexp.MustCompile(`(?:\pL+ )?\pL+[:#]? ?#?$`)
	markupBefore = regexp.MustCompile(`(?:\pL+:? ?<\w+>|<\w+ [^<>\n]+>)$`)
	wordsAfter   = regexp.MustCompile(`^ ?\pL+(?: \pL+)?`)
)

// Suggest returns the narrowest patterns that would make some readings of one text equal, or nil if there are none.
// markup is the page that had the first of them.
func Suggest(texts []string, markup string) []string {
	if patterns := suggest(texts, shapes); patterns != nil {
		return patterns
	}
	// A value that has an element to itself is known by the markup before it.
	before, after, _ := strings.Cut(markup, ">"+texts[0]+"<")
	lead, shape := markupBefore.FindString(before[max(0, len(before)-longestLead):]+">"), narrowest(shapes, texts)
	if after == "" || strings.Contains(after, ">"+texts[0]+"<") || lead == "" || shape == "" {
		return nil
	}
	return []string{regexp.QuoteMeta(lead) + "(" + shape + ")<"}
}

// narrowest returns the first shape that all values have, or "".
func narrowest(shapes, values []string) string {
	for _, shape := range shapes {
		fits := regexp.MustCompile("^(?:" + shape + ")$")
		if !slices.ContainsFunc(values, func(value string) bool { return !fits.MatchString(value) }) {
			return shape
		}
	}
	return ""
}

// SuggestForDates is Suggest for texts that differ in nothing but dates.
func SuggestForDates(texts []string) []string { return suggest(texts, dates) }

func suggest(texts, permitted []string) (patterns []string) {
	var readings [][]string
	for _, text := range texts {
		readings = append(readings, piece.FindAllString(text, -1))
		if len(readings[len(readings)-1]) != len(readings[0]) {
			return nil
		}
	}
	varies := func(at int) bool {
		return slices.ContainsFunc(readings, func(pieces []string) bool { return pieces[at] != readings[0][at] })
	}
	first, fixedFrom := readings[0], 0
	for at := range first {
		if !varies(at) {
			continue
		}
		var values []string
		for _, pieces := range readings {
			values = append(values, pieces[at])
		}
		shape := narrowest(permitted, values)
		fixedTo := at + 1
		for fixedTo < len(first) && !varies(fixedTo) {
			fixedTo++
		}
		before, after := wordsBefore.FindString(strings.Join(first[fixedFrom:at], "")), ""
		if before == "" {
			after = wordsAfter.FindString(strings.Join(first[at+1:fixedTo], ""))
		}
		// With no words beside it, a pattern would hide every such value on the page.
		if shape == "" || before+after == "" {
			return nil
		}
		patterns, fixedFrom = append(patterns, regexp.QuoteMeta(before)+"("+shape+")"+regexp.QuoteMeta(after)), at+1
	}
	return patterns
}
