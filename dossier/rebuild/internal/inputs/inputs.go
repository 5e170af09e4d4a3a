// Package inputs gathers what a route may take from a request: from the words of its source, from
// the user's examples, from watching it run and from its refusals. All are hints, which the running app confirms or not.
package inputs

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Place is the part of a request that a field is in.
type Place string

// The places.
const (
	Body   Place = "body"
	Query  Place = "query"
	Param  Place = "path"
	Header Place = "header"
	Cookie Place = "cookie"
)

// Element is the step of a Field's path into an array.
const Element = "[]"

// Field is one input.
type Field struct {
	Place Place
	Path  []string
	// Guess is 0 for a field that the route is known to read. Fields that were guessed together share a bit.
	Guess int
	// Kind is string, number, integer, boolean or array, and Format is email, url, uuid, date or datetime. Either may be unknown.
	Kind, Format string
	// Limits are numbers that its value or its length may be held against.
	Limits []float64
	// Choices are the constants that it is compared with; Known are values from the app's data or from an example.
	Choices, Known []any
	Patterns       []string
	// Rules is the source that speaks of it, and Measured says where the app's answer was seen to change.
	Rules    string
	Measured []string
	// Children are an object's members, or an array's one Element.
	Children []*Field
}

// Name spells the field's path: items[].price.
func (f *Field) Name() string {
	return strings.ReplaceAll(strings.Join(f.Path, "."), "."+Element, Element)
}

// Key is the last name in the field's path.
func (f *Field) Key() string {
	name := strings.TrimRight(f.Name(), Element)
	return name[strings.LastIndex(name, ".")+1:]
}

// Child returns the member of f with this key, and adds it if it is new. A field that is known stays so.
func (f *Field) Child(key string, guess int) *Field {
	if f.Place == Header {
		key = strings.ToLower(key)
	}
	at := slices.IndexFunc(f.Children, func(child *Field) bool { return child.Path[len(f.Path)] == key })
	if at < 0 {
		at, f.Children = len(f.Children), append(f.Children, &Field{Place: f.Place, Path: append(slices.Clone(f.Path), key), Guess: guess})
	}
	child := f.Children[at]
	if guess == 0 || child.Guess == 0 {
		child.Guess = 0
	} else {
		child.Guess |= guess
	}
	return child
}

// Descendants lists the fields under f, parents first.
func (f *Field) Descendants() (all []*Field) {
	for _, child := range f.Children {
		all = append(append(all, child), child.Descendants()...)
	}
	return all
}

// The bits of Field.Guess beside those of the three likeliest schemas.
const (
	FromAnswers = 8
	FromRefusal = 16
)

// Route is what one route reads and reaches.
type Route struct {
	// Form is set when the body is read as form data.
	Form bool
	// Reached are the functions and declarations that the route leads to.
	Reached []*syntax.Node
	// Examples are the user's requests.
	Examples []map[*Field]any

	roots map[Place]*Field
}

// Root returns the nameless field that holds those of a place.
func (r *Route) Root(place Place) *Field {
	if r.roots == nil {
		r.roots = map[Place]*Field{}
	}
	r.roots[place] = cmp.Or(r.roots[place], &Field{Place: place})
	return r.roots[place]
}

// Fields lists the fields of every place, parents first.
func (r *Route) Fields() (all []*Field) {
	for _, place := range []Place{Param, Header, Cookie, Query, Body} {
		all = append(all, r.Root(place).Descendants()...)
	}
	return all
}

// Mentions reports whether the reached code holds one of the texts.
func (r *Route) Mentions(texts ...string) bool {
	return slices.ContainsFunc(r.Reached, func(node *syntax.Node) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(node.Text(), text) })
	})
}

// Random reports whether the code draws random numbers.
func (r *Route) Random() bool { return r.Mentions("Math.random", "randomInt(") }

func add[T any](to *[]T, item T) {
	if len(*to) < 24 && !slices.ContainsFunc(*to, func(other T) bool { return reflect.DeepEqual(other, item) }) {
		*to = append(*to, item)
	}
}

// Validators, models and people's refusals use much the same words, so one table reads them all.
var (
	kindWords = regexp.MustCompile(`(?i)\b(?:is|parse|to)?(?:(?P<array>array)|(?P<integer>int(?:eger)?|bigint)|(?P<number>number|numeric|float|double|decimal)|` +
		`(?P<boolean>bool(?:ean)?)|(?P<string>string|varchar|trim|lowercase))\b`)
	formatWords = regexp.MustCompile(`(?i)\b(?:is)?(?:(?P<email>e-?mail)|(?P<url>ur[li])|(?P<uuid>[ug]uid)|(?P<datetime>datetime|isodate|iso8601)|(?P<date>date(?:only)?))\b`)
	quoted      = regexp.MustCompile(`((?:ref|model|key|message|msg|Message)\W+)?["'\x60](\w[\w.-]{0,39})["'\x60]`)
	oneOf       = regexp.MustCompile(`(?i)(?:one of|\benum \w+ \{)[^\w"']*(?:the following\W*|values\W*)*([\w\s,|-]+)`)
	numberWord  = regexp.MustCompile(`(?:^|[^\w.\\])(-?\d+(?:\.\d+)?)\b`)
	regexpWord  = regexp.MustCompile(`(?:^|[\s(\[,:=!])/((?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\\\n])+)/[a-z]*(?:$|[\s).,\]])`)
	typeName    = regexp.MustCompile(`^(string|number|boolean|object|undefined|function|integer|array|required|or)$`)
	word        = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
)

func firstGroup(words *regexp.Regexp, text string) string {
	match := words.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return words.SubexpNames()[1+slices.IndexFunc(match[1:], func(group string) bool { return group != "" })]
}

// hear takes hints from a text that is about the field.
func (f *Field) hear(text string) {
	f.Rules += text + "\n"
	f.Kind = cmp.Or(f.Kind, firstGroup(kindWords, text))
	f.Format = cmp.Or(f.Format, firstGroup(formatWords, text))
	for _, match := range regexpWord.FindAllStringSubmatch(text, -1) {
		add(&f.Patterns, match[1])
	}
	for _, match := range numberWord.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.ParseFloat(match[1], 64)
		add(&f.Limits, number)
	}
	var choices []string
	for _, match := range quoted.FindAllStringSubmatch(text, -1) {
		if match[1] == "" {
			choices = append(choices, match[2])
		}
	}
	for _, match := range oneOf.FindAllStringSubmatch(text, -1) {
		choices = append(choices, strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune(",| \t\r\n", r) })...)
	}
	for _, choice := range choices {
		if !typeName.MatchString(choice) && !strings.HasSuffix(strings.ToLower(choice), strings.ToLower(f.Key())) {
			add(&f.Choices, any(choice))
		}
	}
}

// Stem makes the forms of a noun alike: Category, categories.
func Stem(noun string) string {
	return strings.TrimRight(strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(noun)), "seiy")
}
