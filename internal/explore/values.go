package explore

import (
	"cmp"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// Field is what a control that takes a value says about itself.
type Field struct {
	// Names has its label, name, id, placeholder and autocomplete token.
	Names                   string
	Value                   string
	Pattern, Min, Max, Step string
	MinLength, MaxLength    int
	Required, Checked       bool
	Options                 []string
	// Submitter is the id of the button that sends it, or 0.
	Submitter int
}

// Vocabulary is what a page and its code offer as values.
type Vocabulary struct {
	// Shown are words on the page. The others are what its code compares values with.
	Shown, Words, Numbers, Lengths []string
}

// BoundaryTexts returns texts that are just as long as each limit, one shorter and one longer.
func (v Vocabulary) BoundaryTexts() (texts []string) {
	for _, literal := range v.Lengths {
		if n, _ := strconv.Atoi(literal); n >= 2 && n <= 500 && len(texts) < 12 {
			texts = append(texts, strings.Repeat("w", n-1), strings.Repeat("w", n), strings.Repeat("w", n+1))
		}
	}
	return distinct(texts)
}

// byName gives a plausible value for a field's names. The first that fits counts.
var byName = []struct {
	names *regexp.Regexp
	value string
}{
	{regexp.MustCompile(`(?i)e-?mail`), "ann@example.test"},
	{regexp.MustCompile(`(?i)\b(url|website|homepage)`), "https://example.test/"},
	{regexp.MustCompile(`(?i)phone|mobile|\btel\b`), "2025550143"},
	{regexp.MustCompile(`(?i)zip|postal|postcode`), "10115"},
	{regexp.MustCompile(`(?i)cc-number|card.?n(umber|o)`), "4242424242424242"},
	{regexp.MustCompile(`(?i)cc-exp|expir`), "12/34"},
	{regexp.MustCompile(`(?i)cc-csc|\bcv[vc]`), "123"},
	{regexp.MustCompile(`(?i)\b(date|birthday|bday|dob)\b`), "2030-01-31"},
	{regexp.MustCompile(`(?i)\byear\b`), "2030"},
	{regexp.MustCompile(`(?i)\bage\b`), "30"},
	{regexp.MustCompile(`(?i)amount|price|cost|quantity|qty|count\b|number|total|bill|rate|weight|height|percent|budget|numeric|decimal`), "12"},
	{regexp.MustCompile(`(?i)user.?name|login`), "annlee"},
	{regexp.MustCompile(`(?i)(full|your|first|last|given|family).?name|^name\b`), "Ann Lee"},
}

var byType = map[string][]string{
	"email":          {"ann@example.test", "ann@"},
	"url":            {"https://example.test/", "example"},
	"tel":            {"2025550143", "12x"},
	"password":       {"Tr1al-run-0nly", "abc"},
	"date":           {"2030-01-31", "1990-12-01"},
	"datetime-local": {"2030-01-31T09:30", "1990-12-01T23:59"},
	"month":          {"2030-01", "1990-12"},
	"week":           {"2030-W05", "1990-W52"},
	"time":           {"09:30", "23:59"},
	"color":          {"#3366cc", "#ffffff"},
}

// AnyText is the value for a field that gives no sign of what it wants.
const AnyText = "Milk"

const maxOptions = 12

// Values lists what is worth entering in a field. The first is one that it should accept.
func Values(c Candidate, known Vocabulary) []string {
	f := c.Field
	var values []string
	switch {
	case c.Input == "select":
		values = slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool { return option == f.Options[0] })
		if len(values) > maxOptions {
			values = slices.Delete(values, maxOptions-2, len(values)-2)
		}
		// The first is often a prompt.
		return append(values, f.Options[:min(1, len(f.Options))]...)
	case c.Input == "number" || c.Input == "range":
		values = numbersFor(f, known, c.Input == "range")
	case byType[c.Input] != nil && f.Pattern == "":
		values = slices.Clone(byType[c.Input])
		if f.Min != "" && values[0] < f.Min || f.Max != "" && values[0] > f.Max {
			values = slices.Insert(values, 0, cmp.Or(f.Min, f.Max))
		}
	default:
		values = textsFor(c, known)
	}
	if c.Input != "range" && c.Input != "color" {
		values = append(values, "")
	}
	return distinct(values)
}

func distinct(values []string) (kept []string) {
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

func numbersFor(f Field, known Vocabulary, isSlider bool) (values []string) {
	number := func(text string, otherwise float64) float64 {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value
		}
		return otherwise
	}
	least, most, step := number(f.Min, math.Inf(-1)), number(f.Max, math.Inf(1)), number(f.Step, 1)
	if isSlider {
		least, most = number(f.Min, 0), number(f.Max, 100)
	}
	add := func(all ...float64) {
		for _, value := range all {
			if !math.IsInf(value, 0) && (!isSlider || value >= least && value <= most) {
				values = append(values, strconv.FormatFloat(value, 'g', 12, 64))
			}
		}
	}
	usual := min(max(12, least), most)
	if span := most - least; !math.IsInf(span, 0) && step > 0 {
		usual = least + step*math.Ceil(span/step/3)
	}
	add(usual, least, most, least-step, most+step)
	for _, literal := range known.Numbers[:min(4, len(known.Numbers))] {
		add(number(literal, 0), number(literal, 0)+step)
	}
	add(0)
	if !isSlider && math.IsInf(least, 0) {
		add(-3, 2.5)
	}
	return values
}

func textsFor(c Candidate, known Vocabulary) []string {
	f, usual := c.Field, AnyText
	for _, entry := range byName {
		if entry.names.MatchString(f.Names) {
			usual = entry.value
			break
		}
	}
	if pattern, err := regexp.Compile("^(?:" + f.Pattern + ")$"); f.Pattern != "" && err == nil && !pattern.MatchString(usual) {
		usual = cmp.Or(exampleOf(f.Pattern), usual)
	}
	usual += strings.Repeat("a", max(0, f.MinLength-len(usual)))
	if f.MaxLength > 0 && len(usual) > f.MaxLength {
		usual = usual[:f.MaxLength]
	}
	values := []string{usual}
	if _, err := strconv.Atoi(usual); err == nil && len(usual) < 5 {
		return slices.Concat(values, numbersFor(f, known, false), []string{"x"})
	}
	// A word from the middle of a line tells a search that looks within from one that looks at the start.
	if n := len(known.Shown); n > 0 {
		values = append(values, strings.ToLower(known.Shown[n/2]), known.Shown[n-1], strings.ToUpper(known.Shown[n/3]))
	}
	values = append(values, known.Words[:min(3, len(known.Words))]...)
	values = append(values, "x", ` <b>Tea</b> & "café" `, "  ")
	if f.MaxLength > 0 && f.MaxLength <= 500 {
		values = append(values, strings.Repeat("w", f.MaxLength+1))
	}
	return values
}

// exampleOf returns a short text that a pattern matches, or "".
func exampleOf(pattern string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	var example func(*syntax.Regexp) string
	example = func(r *syntax.Regexp) (text string) {
		switch r.Op {
		case syntax.OpLiteral:
			return string(r.Rune)
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			return "a"
		case syntax.OpCharClass:
			for _, preferred := range "aA1" {
				if regexp.MustCompile(r.String()).MatchString(string(preferred)) {
					return string(preferred)
				}
			}
			return string(r.Rune[:min(1, len(r.Rune))])
		case syntax.OpRepeat:
			return strings.Repeat(example(r.Sub[0]), r.Min)
		case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
			return example(r.Sub[0])
		case syntax.OpConcat:
			for _, part := range r.Sub {
				text += example(part)
			}
		}
		return text
	}
	return example(parsed)
}

// TakesValue is true for a control that is filled in or chosen from.
func (c Candidate) TakesValue() bool {
	return c.Input == "select" || c.Input == "range" || byType[c.Input] != nil || c.TakesText()
}

// TakesText is true for a control that is typed in.
func (c Candidate) TakesText() bool {
	return slices.Contains([]string{"text", "textarea", "search", "email", "url", "tel", "password", "number"}, c.Input)
}

// Enter is the step that gives a field a value.
func (c Candidate) Enter(value string) Step {
	if c.Input == "select" {
		return Step{On: c, Do: Select, Text: value}
	}
	return Step{On: c, Do: Fill, Text: value}
}

// FormOf returns the fields that a button sends.
func FormOf(frame string, submitter int, all []Candidate) []Candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool { return submitter == 0 || c.Frame != frame || c.Field.Submitter != submitter })
}

// FillIn returns the steps that give a form's fields the values that they should accept, or with empty none at all.
func FillIn(fields []Candidate, empty bool) (steps []Step) {
	hasChoice := slices.ContainsFunc(fields, func(c Candidate) bool { return c.Input == "radio" && c.Field.Checked })
	for _, c := range fields {
		switch {
		case empty && c.TakesText() && c.Field.Value != "":
			steps = append(steps, c.Enter(""))
		case empty:
		case c.TakesValue():
			if values := Values(c, Vocabulary{}); len(values) > 0 && values[0] != c.Field.Value {
				steps = append(steps, c.Enter(values[0]))
			}
		case c.Input == "checkbox" && !c.Field.Checked, c.Input == "radio" && !hasChoice:
			steps, hasChoice = append(steps, Step{On: c, Do: Click}), hasChoice || c.Input == "radio"
		case c.Input == "file" && c.Field.Value == "":
			steps = append(steps, Step{On: c, Do: Upload})
		}
	}
	return steps
}
