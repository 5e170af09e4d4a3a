package derive

import (
	"cmp"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// Values come in sets. The first three are out of order both by name and by number, so that sorting shows.
const (
	heldOutSet = 3
	peopleSet  = 6
)

var (
	labels  = []string{"Bravo", "Charlie", "Alpha", "Echo", "Foxtrot", "Delta", "Golf", "Hotel", "India", "Juliet", "Kilo", "Lima"}
	numbers = []float64{3, 2, 4, 5, 7, 6, 3, 4}
)

func label(n int) string { return labels[n%len(labels)] }

func named(field *inputs.Field, pattern *regexp.Regexp) bool { return pattern.MatchString(field.Key()) }

var (
	passwordName = regexp.MustCompile(`(?i)pass(phrase|wd)?$|^pwd$|password`)
	handleName   = regexp.MustCompile(`(?i)user_?name|handle|slug|login|nick|alias|^key$|^code$|sku`)
	numberName   = regexp.MustCompile(`(?i)price|amount|quantity|qty|count$|^age$|total|rating|score|year|stock|^page|limit|offset|size$|balance|weight|^m(in|ax)`)
	booleanName  = regexp.MustCompile(`^(is|has)[A-Z_]|(?i)^(done|completed|active|published|enabled|archived|pinned|in_?stock|read)$`)
	plural       = regexp.MustCompile(`(?i)^(tag|role|item|categorie|label|genre|image|member|option)s$|list$|ids$`)
	formatNames  = []struct {
		format string
		name   *regexp.Regexp
	}{
		{"email", regexp.MustCompile(`(?i)e-?mail$`)},
		{"url", regexp.MustCompile(`(?i)url$|uri$|website|^link$`)},
		{"date", regexp.MustCompile(`(?i:date|^due|deadline)|[a-z]At$|_at$`)},
	}
)

func isPassword(field *inputs.Field) bool { return named(field, passwordName) }

// kindOf is what the source says of a field, or else what its name suggests.
func kindOf(field *inputs.Field) string {
	switch {
	case len(field.Children) > 0 && field.Children[0].Path[len(field.Path)] == inputs.Element:
		return "array"
	case len(field.Children) > 0:
		return "object"
	case field.Format != "" && field.Kind != "array":
		return "string"
	case field.Kind == "integer", field.Kind == "" && named(field, numberName) && len(field.Choices) == 0:
		return "number"
	case field.Kind != "":
		return field.Kind
	case named(field, booleanName):
		return "boolean"
	}
	return "string"
}

func formatOf(field *inputs.Field) string {
	for _, known := range formatNames {
		if field.Format == "" && named(field, known.name) {
			return known.format
		}
	}
	return field.Format
}

// samples returns made-up values for a field, the likeliest to be valid first. Those of an array are its items.
func samples(field *inputs.Field, n int) []any {
	small, limits := numbers[n%len(numbers)]+float64(len(field.Key())%3), slices.Sorted(slices.Values(field.Limits))
	switch kindOf(field) {
	case "boolean":
		return []any{n%2 == 1, n%2 == 0}
	case "number":
		values := []any{small}
		if len(limits) > 1 && limits[len(limits)-1] > limits[0]+1 && (small <= limits[0] || small >= limits[len(limits)-1]) {
			values = []any{limits[0] + math.Mod(small, limits[len(limits)-1]-limits[0]), small}
		}
		for _, limit := range limits {
			values = append(values, limit+small, limit)
		}
		return append(values, 1.0, 2000+small, scenario.Text{scenario.Tag{Digits: true, Last: 6}})
	}
	values := stringSamples(field, n)
	for _, length := range limits[:min(len(limits), 4)] {
		values = append(values, ofLength(field, n, length))
	}
	return append(values, scenario.Text{scenario.Tag{Digits: true}}, ofLength(field, n, 40), strings.ToLower(label(n)))
}

func stringSamples(field *inputs.Field, n int) []any {
	tag, lower := scenario.Tag{}, strings.ToLower(label(n))
	day := "2099-03-1" + scenario.Spell(numbers[n%len(numbers)])
	var values, fitting []any
	switch format := formatOf(field); {
	case format == "email":
		values = append(values, scenario.Text{lower + ".", tag, "@example.com"})
	case format == "url":
		values = append(values, scenario.Text{"https://example.com/" + lower + "/", tag})
	case format == "uuid":
		values = append(values, scenario.Text{"00000000-0000-4000-8000-0" + day[len(day)-1:], scenario.Tag{Digits: true}})
	case format == "date":
		values = append(values, day, day+"T12:00:00.000Z", "1990"+day[4:])
	case format == "datetime":
		values = append(values, day+"T12:00:00.000Z", day)
	case isPassword(field):
		values = append(values, scenario.Text{"Pw1!", tag}, scenario.Text{"Pw1", tag})
	case !named(field, handleName) && field.Place != inputs.Param && field.Place != inputs.Cookie:
		values = append(values, scenario.Text{label(n) + " ", tag, " " + field.Key()[:min(2, len(field.Key()))]}) // No two fields may be swapped unnoticed.
	}
	values = append(values, scenario.Text{lower, tag})
	for _, pattern := range field.Patterns {
		if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			fitting = append(fitting, matching(parsed, n))
		}
	}
	return slices.Insert(values, 1, fitting...)
}

// maxLength is the longest text that a bound is tested with.
const maxLength = 6_000

// ofLength returns a text of exactly this length that is otherwise as valid as it can be.
func ofLength(field *inputs.Field, n int, length float64) any {
	head, tail, size := strings.ToLower(label(n)[:1]), "", int(min(max(length, 0), maxLength))
	switch {
	case formatOf(field) == "email" && size > 22:
		tail = "@example.com"
	case formatOf(field) == "url" && size > 30:
		head = "https://example.com/"
	case isPassword(field) && size > 4:
		head = "Pw1!"
	case size <= 5:
		head = ""
	}
	room := size - len(head) - len(tail)
	if room <= 0 {
		return ""
	}
	if room < scenario.TagLength {
		return scenario.Text{head, scenario.Tag{Last: room}, tail}
	}
	return scenario.Text{head, scenario.Tag{}, strings.Repeat("x", room-scenario.TagLength) + tail}
}

// matching spells a text that a regular expression matches, with parts of the tag where it takes a run of letters or digits.
func matching(re *syntax.Regexp, n int) scenario.Text {
	var text scenario.Text
	switch re.Op {
	case syntax.OpLiteral:
		return scenario.Text{string(re.Rune)}
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return repeated(re, 1, n)
	case syntax.OpAlternate:
		return matching(re.Sub[0], n)
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			text = append(text, matching(sub, n)...)
		}
	case syntax.OpPlus:
		return repeated(re.Sub[0], 6, n)
	case syntax.OpRepeat:
		return repeated(re.Sub[0], max(re.Min, min(cmp.Or(max(re.Max, 0), 6), 6)), n)
	}
	return text
}

func repeated(re *syntax.Regexp, count, n int) scenario.Text {
	if re.Op != syntax.OpCharClass && re.Op != syntax.OpAnyChar && re.Op != syntax.OpAnyCharNotNL {
		return slices.Repeat(matching(re, n), count)
	}
	covers := func(low, high rune) bool {
		for pair := range slices.Chunk(re.Rune, 2) {
			if pair[0] <= low && high <= pair[1] {
				return true
			}
		}
		return len(re.Rune) == 0
	}
	tag, filler := scenario.Tag{Last: min(count-1, scenario.TagLength-2)}, strings.ToLower(label(n)[:1])
	switch {
	case covers('a', 'z'):
	case covers('A', 'Z'):
		tag.Upper, filler = true, label(n)[:1]
	case covers('1', '9'):
		tag.Digits, filler = true, scenario.Spell(float64(1+n))
	default:
		tag.Last, filler = 0, string(re.Rune[0])
	}
	if tag.Last < 2 {
		return scenario.Text{strings.Repeat(filler, count)}
	}
	return scenario.Text{strings.Repeat(filler, count-tag.Last), tag}
}
