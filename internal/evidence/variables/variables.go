// Package variables learns from several runs of a reference which parts of its values are made up,
// such as ids, tokens and times, and holds another run to the rest.
//
// A run is a list of values, and the same index means the same place in every run.
package variables

import (
	"fmt"
	"regexp"
	"strings"
)

// Part is a piece of a value: fixed text, or a variable.
type Part struct {
	Text string `json:"text,omitempty"`
	// Shape is a variable's regular expression. It has no groups, and reads the same in JavaScript.
	Shape string `json:"shape,omitempty"`
	// ID is shared by the variables that were equal in every run. It is 0 for a time, since two can be equal by chance.
	ID int `json:"id,omitempty"`
}

// Template is what the runs agree on at one place. It is nil where they differ by more than made-up parts.
type Template []Part

// Learn returns a template for each place. It takes at least one run, and all of one length.
func Learn(runs ...[]string) []Template {
	templates := make([]Template, len(runs[0]))
	ids := map[string]int{}
	for place := range templates {
		samples := make([]string, len(runs))
		for i, run := range runs {
			samples[i] = run[place]
		}
		for _, column := range align(samples) {
			templates[place] = templates[place].with(column, ids)
		}
	}
	return templates
}

func (t Template) with(c column, ids map[string]int) Template {
	last := len(t) - 1
	switch {
	case c.isFixed() && last >= 0 && t[last].Shape == "":
		t[last].Text += c[0]
		return t
	case c.isFixed():
		return append(t, Part{Text: c[0]})
	case c.all(anyTime):
		return append(t, Part{Shape: c.shape()})
	}
	key := strings.Join(c, "\x00")
	if ids[key] == 0 {
		ids[key] = len(ids) + 1
	}
	return append(t, Part{Shape: c.shape(), ID: ids[key]})
}

// Pattern is a regular expression for the whole value, with a group for each variable.
func (t Template) Pattern() string {
	var pattern strings.Builder
	for _, part := range t {
		if part.Shape == "" {
			pattern.WriteString(regexp.QuoteMeta(strings.ToValidUTF8(part.Text, "\uFFFD")))
		} else {
			pattern.WriteString("(" + part.Shape + ")")
		}
	}
	return "^" + pattern.String() + "$"
}

// String spells the value with a mark for each variable, as in /orders/{1}?at={time}.
func (t Template) String() string {
	var text strings.Builder
	for _, part := range t {
		switch {
		case part.Shape == "":
			text.WriteString(part.Text)
		case part.ID == 0:
			text.WriteString("{time}")
		default:
			fmt.Fprintf(&text, "{%d}", part.ID)
		}
	}
	return text.String()
}

// Mismatch is a place where a run does not fit.
type Mismatch struct {
	Place int
	// Repeats is the place whose variable this one fails to repeat, or -1 if it is the text or a shape that differs.
	Repeats int
}

// Check holds a run to the templates: the same text, variables of the same shapes, and one value for each ID.
// It passes over a place without a template, which the caller must count as not compared.
func Check(templates []Template, run []string) []Mismatch {
	type binding struct {
		value string
		place int
	}
	bound := map[int]binding{}
	var mismatches []Mismatch
	for place, template := range templates {
		values, fits := template.read(run[place])
		if !fits {
			mismatches = append(mismatches, Mismatch{place, -1})
			continue
		}
		for i, part := range template {
			first, isBound := bound[part.ID]
			if part.ID != 0 && !isBound {
				bound[part.ID] = binding{values[i], place}
			} else if isBound && first.value != values[i] {
				mismatches = append(mismatches, Mismatch{place, first.place})
				break
			}
		}
	}
	return mismatches
}

// read returns the text of each part in a value.
func (t Template) read(value string) (values []string, fits bool) {
	switch {
	case t == nil:
		return nil, true
	case len(t) == 1 && t[0].Shape == "":
		return []string{value}, value == t[0].Text
	}
	pattern, err := regexp.Compile(t.Pattern())
	if err != nil {
		return nil, false // A stored template may be damaged.
	}
	groups := pattern.FindStringSubmatch(value)
	if groups == nil {
		return nil, false
	}
	for _, part := range t {
		if part.Shape != "" {
			groups = groups[1:]
			part.Text = groups[0]
		}
		values = append(values, part.Text)
	}
	return values, true
}
