package derive

import (
	"fmt"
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
	for i, slot := range v.e.slots {
		if slot.field == v.field || slices.Contains(v.field.Descendants(), slot.field) {
			if values[slot.field] = slot.options[v.e.valid[i]].value(d, n); values[slot.field] == (omitted{}) && slot.field == v.field {
				values[slot.field] = slot.options[slices.IndexFunc(slot.options, func(o option) bool { return o.origin != left })].value(d, n)
			}
		}
	}
	return values.compose(v.field)
}

func (x *explorer) variants(e *endpoint, field *inputs.Field) []variant {
	v := &variator{e: e, field: field}
	picked, inBody := e.pick(field), field.Place == inputs.Body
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
	for _, choice := range x.literals(literal, field.Choices) {
		v.set(choice.value(nil, 0)).plain = true
	}
	if inBody && picked.origin == known && named(field, reference) || !inBody && picked.origin != linked && (e.reads() || field.Place != inputs.Param) {
		for _, example := range x.literals(known, field.Known[:min(4, len(field.Known))]) {
			v.set(example.value(nil, 0))
		}
	}
	if picked.origin == linked || picked.origin == known && (field.Place == inputs.Param || named(field, reference)) {
		v.unknownIDs(x, picked)
		return v.all
	}
	if field.Place == inputs.Header || field.Place == inputs.Cookie {
		v.set("wrong")
		v.set("another-wrong-one").heldOut = true
		if picked.origin != left {
			v.add("with a letter added", v.around("", "x"))
		}
		return v.all
	}
	switch kindOf(field) {
	case "boolean":
		v.set(true).plain = true
		v.set(false).plain = true
		v.set("yes")
		v.set(1.0).heldOut = true
	case "number", "integer":
		v.numbers()
	case "array":
		v.arrays()
	case "object":
		v.set("text")
	default:
		v.strings()
	}
	return v.all
}

var (
	uuidShape = regexp.MustCompile(`^[0-9a-f-]{36}$`)
	hexShape  = regexp.MustCompile(`^[0-9a-f]{12,}$`)
)

// unknownIDs names things that do not exist, in the shape of a real id and in no shape at all.
func (v *variator) unknownIDs(x *explorer, picked option) {
	d := x.draft()
	genuine := d.run.Resolve(picked.value(d, 0))
	d.run.Undo(x.ctx, d.steps)
	for i, digit := range []string{"9", "8"} {
		var id any = "no-such-" + digit
		switch text := scenario.Spell(genuine); {
		case scenario.TypeOf(genuine) == "number":
			id = 987654321.0 - float64(i)*1000
		case uuidShape.MatchString(text):
			id = "00000000-0000-4000-8000-00000000000" + digit
		case hexShape.MatchString(text), digits.FindString(text) == text:
			id = strings.Repeat(digit, max(len(text), 9))
		}
		v.add("unknown ("+scenario.Spell(id)+")", id).heldOut = i > 0
	}
	v.set("not-an-id")
	for _, bound := range v.field.Bounds {
		v.set(bound - 1)
		if v.e.reads() && bound < 1 {
			v.set(bound)
		}
	}
}

func (v *variator) numbers() {
	bounds := slices.Clone(v.field.Bounds)
	if !slices.Contains(bounds, 0) && !slices.Contains(bounds, 1) {
		v.set(0.0)
		v.set(-1.0)
	}
	for _, bound := range bounds {
		for _, value := range []float64{bound - 1, bound, bound + 1} {
			v.set(value)
		}
		if kindOf(v.field) != "integer" && v.field.Place == inputs.Body {
			v.set(bound + 0.5)
		}
		v.set(bound - 7).heldOut = true
		v.set(bound + 7).heldOut = true
	}
	for _, threshold := range v.field.Thresholds {
		for _, value := range []float64{threshold.Value - 1, threshold.Value, threshold.Value + 1} {
			variant := v.add(scenario.Spell(value)+" against a total", value)
			for _, other := range threshold.Others {
				variant.edits[other] = 1.0
			}
		}
	}
	if len(v.field.Thresholds) > 0 { // A price in the app's own data may be the other factor.
		for count := 1.0; count <= 10; count++ {
			v.set(count)
		}
	}
	v.set(2.5)
	v.set("many")
	if v.field.Place == inputs.Body {
		v.set("3")
		v.set(12.345).heldOut = true
	} else {
		v.set(1.0)
		v.set(2.0)
	}
}

func (v *variator) arrays() {
	v.set("text")
	v.set([]any{})
	lengths := []float64{2}
	for _, length := range v.field.Lengths {
		lengths = append(lengths, length-1, length, length+1)
	}
	for _, length := range lengths {
		if length < 1 || length > 200 {
			continue
		}
		v.add(fmt.Sprintf("of %.0f items", length), valueFunc(func(d *draft, n int) any {
			items := []any{}
			for i := range int(length) {
				if one, _ := v.valid(d, n+i).([]any); len(one) > 0 {
					items = append(items, one[0])
				}
			}
			return items
		}))
	}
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
	if v.e.pick(field).origin == ownLogin || v.e.pick(field).origin == known {
		v.add("with a letter added", v.around("x", ""))
	}
	for i, text := range malformed[formatOf(field)] {
		v.set(text).heldOut = i == 2
	}
	if formatOf(field) == "email" {
		v.add("without a dot in its host", scenario.Text{scenario.Tag{}, "@host"})
		v.add("with a space in it", scenario.Text{"two ", scenario.Tag{}, "@example.com"}).heldOut = true
		v.add("in capitals", valueFunc(func(d *draft, n int) any { return capitals(v.valid(d, n)) }))
	}
	if len(field.Patterns) > 0 {
		v.add("with a mark before it", v.around("!", ""))
		v.add("with a mark after it", v.around("", "!"))
		v.add("with a digit after it", v.around("", "0"))
		v.add("in small letters only", scenario.Text{"word", scenario.Tag{}})
		v.add("in capitals", valueFunc(func(d *draft, n int) any { return capitals(v.valid(d, n)) }))
	}
	for _, limit := range field.Lengths {
		for _, length := range []float64{limit - 1, limit, limit + 1, limit + 9} {
			if length > 0 && length <= maxLength {
				v.add(fmt.Sprintf("of length %.0f", length), ofLength(field, 0, length)).heldOut = length > limit+1
			}
		}
		if limit > 1 && limit < maxLength && inBody {
			v.add(fmt.Sprintf("of length %.0f between spaces", limit-1), scenario.Text{" ", ofLength(field, 0, limit-1), " "})
		}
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
