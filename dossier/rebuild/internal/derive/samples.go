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
	labels  = []string{"Bravo", "Charlie", "Alpha", "Echo", "Foxtrot", "Delta", "Golf", "Hotel"}
	numbers = []float64{3, 2, 4, 5, 7, 6, 3, 4}
)

func label(n int) string { return labels[n%len(labels)] }

func named(field *inputs.Field, pattern *regexp.Regexp) bool { return pattern.MatchString(field.Key()) }

var (
	passwordName = regexp.MustCompile(`(?i)pass(word|phrase)?$|^pwd$|^password`)
	handleName   = regexp.MustCompile(`(?i)user_?name|handle|slug|login|nick|alias|^key$|^code$|sku`)
	numberName   = regexp.MustCompile(`(?i)price|amount|quantity|qty|count$|^age$|total|rating|score|year|stock|^page|limit|offset|size$|balance|weight|^m(in|ax)`)
	booleanName  = regexp.MustCompile(`^(is|has)[A-Z_]|(?i)^(done|completed|active|published|enabled|archived|pinned|in_?stock|read)$`)
	arrayName    = regexp.MustCompile(`(?i)^tags$|list$|ids$`)
	formatNames  = []struct {
		format string
		name   *regexp.Regexp
	}{
		{"email", regexp.MustCompile(`(?i)e-?mail$`)},
		{"url", regexp.MustCompile(`(?i)url$|uri$|website|^link$`)},
		{"date", regexp.MustCompile(`(?i:date|^due|deadline)|[a-z]At$|_at$`)},
	}
)

// kindOf is what the source says of a field, or else what its name suggests.
func kindOf(field *inputs.Field) string {
	switch {
	case len(field.Children) > 0 && field.Children[0].Path[len(field.Path)] == inputs.Element:
		return "array"
	case len(field.Children) > 0:
		return "object"
	case field.Format != "":
		return "string"
	case field.Kind != "":
		return field.Kind
	case len(field.Choices) > 0:
		if _, ok := field.Choices[0].(bool); ok {
			return "boolean"
		}
	case field.Path[len(field.Path)-1] == inputs.Element:
	case named(field, numberName) && len(field.Lengths) == 0:
		return "number"
	case named(field, booleanName):
		return "boolean"
	case named(field, arrayName) && field.Place == inputs.Body:
		return "array"
	}
	return "string"
}

func isNumeric(field *inputs.Field) bool {
	return kindOf(field) == "number" || kindOf(field) == "integer"
}

func formatOf(field *inputs.Field) string {
	for _, known := range formatNames {
		if field.Format == "" && named(field, known.name) {
			return known.format
		}
	}
	return field.Format
}

// samples returns made-up values for a field, the likeliest to be valid first.
func samples(field *inputs.Field, n int) []any {
	switch kindOf(field) {
	case "boolean":
		return []any{n%2 == 1, n%2 == 0}
	case "number", "integer":
		return append(numberSamples(field, n), scenario.Text{scenario.Tag{Digits: true, Last: 6}})
	case "array":
		return []any{[]any{strings.ToLower(label(n))}, []any{numbers[n%len(numbers)]}, []any{}}
	case "object":
		return []any{scenario.Object{{Key: "name", Value: label(n)}}}
	}
	values := stringSamples(field, n)
	for _, length := range field.Lengths {
		values = append(values, ofLength(field, n, length), ofLength(field, n, length+1))
	}
	// A sample that the field's own patterns and lengths allow goes first.
	probe := scenario.NewRun("")
	slices.SortStableFunc(values, func(a, b any) int {
		return misfit(field, scenario.Spell(probe.Resolve(a))) - misfit(field, scenario.Spell(probe.Resolve(b)))
	})
	if field.Kind == "" && field.Place == inputs.Body {
		values = append(values, numbers[n%len(numbers)], true, []any{label(n)})
	}
	return values
}

func misfit(field *inputs.Field, text string) int {
	faults := 0
	for _, pattern := range field.Patterns {
		if compiled, err := regexp.Compile(pattern); err == nil && !compiled.MatchString(text) {
			faults++
		}
	}
	if len(field.Lengths) > 1 && slices.Max(field.Lengths) > 1 && (float64(len(text)) > slices.Max(field.Lengths) || float64(len(text)) < slices.Min(field.Lengths)) {
		faults++
	}
	return faults
}

func numberSamples(field *inputs.Field, n int) []any {
	small := numbers[n%len(numbers)]
	values := []any{small}
	if bounds := slices.Sorted(slices.Values(field.Bounds)); len(bounds) > 1 && (small <= bounds[0] || small >= bounds[len(bounds)-1]) {
		values = []any{bounds[0] + math.Mod(small, bounds[len(bounds)-1]-bounds[0])}
	}
	for _, bound := range field.Bounds {
		values = append(values, bound+small, bound)
	}
	return append(values, 1.0)
}

func stringSamples(field *inputs.Field, n int) []any {
	tag, lower := scenario.Tag{}, strings.ToLower(label(n))
	day := "2099-03-1" + scenario.Spell(numbers[n%len(numbers)])
	var values []any
	switch format := formatOf(field); {
	case format == "email":
		values = append(values, scenario.Text{lower + ".", tag, "@example.com"})
	case format == "url":
		values = append(values, scenario.Text{"https://example.com/" + lower + "/", tag})
	case format == "uuid":
		values = append(values, scenario.Text{"00000000-0000-4000-8000-0" + day[len(day)-1:], scenario.Tag{Digits: true}})
	case format == "date":
		values = append(values, day, day+"T12:00:00.000Z")
	case format == "datetime":
		values = append(values, day+"T12:00:00.000Z", day)
	case named(field, passwordName):
		values = append(values, scenario.Text{"Pw1!", tag})
	case !named(field, handleName) && field.Place != inputs.Param && field.Place != inputs.Cookie:
		values = append(values, scenario.Text{label(n) + " ", tag})
	}
	values = append(values, scenario.Text{lower, tag})
	for _, prefix := range field.Prefixes {
		values = append(values, scenario.Text{prefix, tag})
	}
	for _, pattern := range field.Patterns {
		if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			values = append(values, matching(parsed, n))
		}
	}
	return values
}

// maxLength is the longest text or array that a bound is tested with.
const maxLength = 20_000

// ofLength returns a text of exactly this length that is otherwise as valid as it can be.
func ofLength(field *inputs.Field, n int, length float64) any {
	head, tail, size := strings.ToLower(label(n)[:1]), "", int(min(max(length, 0), maxLength))
	switch {
	case formatOf(field) == "email" && size > 22:
		tail = "@example.com"
	case formatOf(field) == "url" && size > 30:
		head = "https://example.com/"
	case named(field, passwordName) && size > 4:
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
