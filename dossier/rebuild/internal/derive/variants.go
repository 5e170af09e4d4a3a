package derive

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// variant is a valid request with one thing changed.
type variant struct {
	what    string
	edits   edits
	heldOut bool
	// plain marks a value that a person might really send.
	plain bool
}

// variator collects the variants of one field.
type variator struct {
	*explorer
	e     *endpoint
	field *inputs.Field
	all   []variant
}

func (v *variator) add(what string, value any) *variant {
	name := v.field.Name()
	if v.field.Place != inputs.Body {
		name = string(v.field.Place) + " " + name
	}
	v.all = append(v.all, variant{what: name + " " + what, edits: edits{v.field: value}})
	return &v.all[len(v.all)-1]
}

func (v *variator) set(value any) *variant { return v.add(scenario.Encode(value), value) }

// around surrounds the field's valid value with text.
func (v *variator) around(before, after string) valueFunc {
	return func(d *draft, n int) any { return scenario.Text{before, v.valid(d, n), after} }
}

func (v *variator) valid(d *draft, n int) any {
	values := edits{}
	for _, field := range append(v.field.Descendants(), v.field) {
		if pick := v.e.valid[field]; pick.origin != left {
			values[field] = pick.value(d, n)
		}
	}
	if len(values) == 0 {
		return v.options(v.e, v.field)[0].value(d, n)
	}
	return values.compose(v.field)
}

func (x *explorer) variants(e *endpoint, field *inputs.Field) []variant {
	v := &variator{explorer: x, e: e, field: field}
	picked, inBody := e.valid[field], field.Place == inputs.Body
	switch {
	case field.Place == inputs.Param:
	case picked.origin != left || len(field.Children) > 0:
		v.add("missing", omitted{}).plain = true
	case len(field.Choices) == 0:
		v.add("given", valueFunc(v.valid)).plain = true
	}
	if inBody {
		v.set(nil)
	}
	constants := field.Choices
	if !inBody && picked.origin != linked && e.reads() {
		constants = slices.Concat(constants, field.Known[:min(4, len(field.Known))])
	}
	for _, value := range constants {
		if e.kind(field) == "array" {
			value = []any{value}
		}
		for _, o := range x.constants(literal, value) {
			v.add(strings.TrimPrefix(o.label, "= "), o.value).plain = true
		}
	}
	switch kind := e.kind(field); {
	case kind == "array":
		v.arrays()
	case picked.origin == linked || picked.origin == known && (field.Place == inputs.Param || named(field, reference)):
		v.unknownIDs(picked)
	case field.Place == inputs.Header || field.Place == inputs.Cookie:
		v.set("wrong")
		v.set("another-wrong-one").heldOut = true
		if picked.origin != left {
			v.add("with a letter added", v.around("", "x"))
		}
	case kind == "boolean":
		v.set(true).plain = true
		v.set(false).plain = true
		v.set("yes")
		v.set(1.0).heldOut = true
	case kind == "number":
		v.numbers()
	case kind == "object":
		v.set("text")
	default:
		v.strings()
	}
	return v.all
}

var (
	uuidShape = regexp.MustCompile(`^[0-9a-f-]{36}$`)
	hexShape  = regexp.MustCompile(`^([0-9a-f]{12,}|\d+)$`)
)

// unknownIDs names things that do not exist, in the shape of a real id and in no shape at all.
func (v *variator) unknownIDs(picked option) {
	d := v.draft()
	genuine := d.run.Resolve(picked.value(d, 0))
	d.close()
	for i, digit := range []string{"9", "8"} {
		var id any = "no-such-" + digit
		switch text := scenario.Spell(genuine); {
		case scenario.TypeOf(genuine) == "number":
			id = 987654321.0 - float64(i)*1000
		case uuidShape.MatchString(text):
			id = "00000000-0000-4000-8000-00000000000" + digit
		case hexShape.MatchString(text):
			id = strings.Repeat(digit, max(len(text), 9))
		}
		v.add("unknown ("+scenario.Spell(id)+")", id).heldOut = i > 0
	}
	v.set("not-an-id")
}

func (v *variator) numbers() {
	for _, value := range []any{0.0, -1.0, 1.0, 2.5, "many"} {
		v.set(value)
	}
	if v.field.Place == inputs.Body {
		v.set("3")
		v.set(12.345).heldOut = true
	} else {
		v.set(2.0)
	}
	for _, bound := range v.boundaries("", []float64{-1, 0, 1, 3, 1e6}, func(size float64) any { return size }) {
		v.set(bound)
		v.set(bound + 1)
		v.set(bound + 0.5)
		v.set(bound - 7).heldOut = true
		v.set(bound + 8).heldOut = true
	}
}

func (v *variator) arrays() {
	v.set("text")
	v.set([]any{})
	ofCount := func(count float64) any {
		return valueFunc(func(d *draft, n int) any {
			items := []any{}
			for i := range int(min(count, maxItems)) {
				one, _ := v.valid(d, n+i).([]any)
				items = append(items, one[:min(1, len(one))]...)
			}
			return items
		})
	}
	v.add("of 2 items", ofCount(2))
	for _, bound := range v.boundaries("a count of ", []float64{1, maxItems}, ofCount) {
		v.add(fmt.Sprintf("of %.0f items", bound), ofCount(bound))
		v.add(fmt.Sprintf("of %.0f items", bound+1), ofCount(bound+1))
	}
}

const (
	maxItems      = 200
	maxBoundaries = 4
)

// boundaries finds the sizes after which the app treats the field differently, by halving the stretch between two
// sizes that it does. The limits that the source names only shorten the way.
func (v *variator) boundaries(unit string, sizes []float64, ofSize func(float64) any) (found []float64) {
	for _, limit := range v.field.Limits {
		if limit > sizes[0] && limit < slices.Max(sizes) {
			sizes = append(sizes, math.Ceil(limit)-1, math.Floor(limit), math.Floor(limit)+1)
		}
	}
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	outcomes, crashed := map[float64]string{}, false
	outcome := func(size float64) string {
		if outcomes[size] == "" && !crashed {
			a := v.attempt(v.e, v.e.valid, 0, edits{v.field: ofSize(size)})
			echo, isEchoed := scenario.At(a.Object, findKey(a.Body, func(key string) bool { return key == v.field.Key() })...)
			isKept := isEchoed && strings.EqualFold(scenario.Spell(echo), scenario.Spell(a.sent[v.field]))
			outcomes[size], crashed = fmt.Sprint(a.Status, isKept && a.Accepted(), a.sizes), a.Status == 0
		}
		return outcomes[size]
	}
	var between func(low, high float64)
	between = func(low, high float64) {
		switch middle := math.Floor((low + high) / 2); {
		case len(found) == maxBoundaries || outcome(low) == outcome(high) || crashed:
		case middle == low:
			found = append(found, low)
			v.field.Measured = append(v.field.Measured, fmt.Sprintf("%s%.0f is treated unlike %.0f", unit, low, high))
		default:
			between(low, middle)
			between(middle, high)
		}
	}
	for i := range sizes[1:] {
		between(sizes[i], sizes[i+1])
	}
	return found
}

var malformed = map[string][]string{
	"email": {"not-an-email"}, "url": {"not a url", "ftp://example.com/file", "example.com"},
	"uuid": {"not-a-uuid"}, "date": {"not-a-date", "2001-02-03", "2099-13-45"}, "datetime": {"not-a-date", "2001-02-03T04:05:06.000Z"},
}

func (v *variator) strings() {
	field, inBody := v.field, v.field.Place == inputs.Body
	if field.Place != inputs.Param {
		v.set("")
	}
	if inBody {
		v.set(12345.0)
		v.set([]any{"text"}).heldOut = true
		v.set("   ")
		v.add("between spaces", v.around("  ", "  "))
	}
	if len(field.Choices) > 0 {
		v.set("none-of-these")
		v.set(strings.ToUpper(scenario.Spell(field.Choices[0])))
		v.set("something-else").heldOut = true
	}
	if origin := v.e.valid[field].origin; origin == own || origin == known {
		v.add("with a letter added", v.around("x", ""))
	}
	for i, text := range malformed[formatOf(field)] {
		v.set(text).heldOut = i == 2
	}
	if formatOf(field) == "email" {
		v.add("without a dot in its host", scenario.Text{scenario.Tag{}, "@host"})
		v.add("with a space in it", scenario.Text{"two ", scenario.Tag{}, "@example.com"}).heldOut = true
	}
	if inBody && len(field.Choices) == 0 {
		v.add("in capitals", valueFunc(func(d *draft, n int) any { return capitals(v.valid(d, n)) }))
	}
	if len(field.Patterns) > 0 {
		v.add("with a mark before it", v.around("!", ""))
		v.add("with a mark after it", v.around("", "!"))
		v.add("with a digit after it", v.around("", "0"))
		v.add("in small letters only", scenario.Text{"word", scenario.Tag{}})
	}
	// Below these lengths a text cannot have its format.
	shortest, isFree := map[string]float64{"": 0, "email": 30, "url": 40}[formatOf(field)]
	if !isFree || !inBody || v.e.valid[field].origin != madeUp {
		return
	}
	ofSize := func(length float64) any {
		// One letter of a tag would meet another test's by chance. A route's own letter meets only itself, which the recordings show.
		if length == 1 {
			return string(rune('a' + slices.Index(v.endpoints, v.e)%26))
		}
		return ofLength(field, 0, length)
	}
	for _, bound := range v.boundaries("a length of ", []float64{shortest, shortest + 1, shortest + 16, maxLength}, ofSize) {
		for _, length := range []float64{bound, bound + 1, bound + 9} {
			if length > 0 {
				v.add(fmt.Sprintf("of length %.0f", length), ofSize(length)).heldOut = length > bound+1
			}
		}
		v.add(fmt.Sprintf("of length %.0f between spaces", bound), scenario.Text{" ", ofSize(bound), " "})
	}
}

func capitals(value any) any {
	switch value := value.(type) {
	case string:
		return strings.ToUpper(value)
	case scenario.Tag:
		value.Upper = !value.Digits
		return value
	case scenario.Text:
		var text scenario.Text
		for _, part := range value {
			text = append(text, capitals(part))
		}
		return text
	}
	return value
}
