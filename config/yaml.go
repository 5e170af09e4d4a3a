package config

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// maxValues bounds what a file may hold once its aliases are spelled out.
const maxValues = 200_000

// reader takes values out of a YAML tree. It keeps the first error, and gives zero values from then on.
type reader struct {
	path string
	err  error
	seen int
}

// value is a node, with the key that it stands under.
type value struct {
	*yaml.Node
	key string
}

func (r *reader) fail(line int, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d: %s", r.path, line, fmt.Sprintf(format, args...))
	}
}

func (r *reader) check(v value, err error) {
	if err != nil {
		r.fail(v.Line, "%v", err)
	}
}

// root returns the file's one document, or nil.
func (r *reader) root(data []byte) *yaml.Node {
	root, problem := yamlfile.Root(data, "indent with spaces, and put a selector or a field in quotes")
	if problem != nil {
		r.fail(problem.Line, "%s", problem.Text)
	}
	return root
}

func (r *reader) open(node *yaml.Node, key string) value {
	if r.seen++; r.seen > maxValues {
		r.fail(node.Line, "the file holds more than %d values once its aliases are spelled out; split it", maxValues)
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return value{node, key}
}

// canonical lets maxTime, max-time and max_time be one key.
var canonical = strings.NewReplacer("-", "", "_", "")

func sameWord(a, b string) bool { return strings.EqualFold(canonical.Replace(a), canonical.Replace(b)) }

// mapping returns a mapping's values in the file's order, each under the known spelling of its key.
func (r *reader) mapping(v value, known ...string) (values []value) {
	if v.Kind != yaml.MappingNode {
		r.fail(v.Line, "%s must be `key: value` lines; the keys are %s", v.key, strings.Join(known, ", "))
	}
	for i := 0; r.err == nil && i+1 < len(v.Content); i += 2 {
		key := v.Content[i]
		at := slices.IndexFunc(known, func(k string) bool { return sameWord(k, key.Value) })
		switch {
		case at < 0:
			r.fail(key.Line, "the key %q is unknown in %s; %s", key.Value, v.key, nearest(key.Value, known))
		case slices.ContainsFunc(values, func(other value) bool { return other.key == known[at] }):
			r.fail(key.Line, "%s is given twice; join the two", known[at])
		default:
			values = append(values, r.open(v.Content[i+1], known[at]))
		}
	}
	return values
}

// nearest names the key that a slip of one letter leads from, or else all of them.
func nearest(word string, known []string) string {
	typed := strings.ToLower(canonical.Replace(word))
	for _, key := range known {
		a, b := typed, strings.ToLower(key)
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		if len(a) <= 1 && len(b) <= 1 && len(typed) > 2 {
			return "did you mean " + key + "?"
		}
	}
	return "the keys are " + strings.Join(known, ", ")
}

// list takes a single value as a list of one.
func (r *reader) list(v value) (items []value) {
	if v.Tag == "!!null" {
		r.fail(v.Line, "%s has no value; list some, write [] for none, or remove the key", v.key)
		return nil
	}
	if v.Kind != yaml.SequenceNode {
		return []value{v}
	}
	for _, item := range v.Content {
		if r.err == nil {
			items = append(items, r.open(item, v.key))
		}
	}
	return items
}

// text refuses an empty value, which a template gives for a variable that is not set.
func (r *reader) text(v value) string {
	text := r.anyText(v)
	if strings.TrimSpace(text) == "" || v.Tag == "!!null" {
		r.fail(v.Line, "%s is empty; give it a value, or remove the key", v.key)
	}
	return text
}

func (r *reader) anyText(v value) string {
	switch {
	case v.Kind != yaml.ScalarNode:
		r.fail(v.Line, "%s must be a single value; put it in quotes if it starts with [ or {", v.key)
	case v.Tag == "!!null" && v.Value == "":
		r.fail(v.Line, "%s has no value; give it one, in quotes if it starts with #, or remove the key", v.key)
	}
	return v.Value
}

// selector also refuses one that a comment has cut short, such as `main #price`, which would select more than was meant.
func (r *reader) selector(v value) string {
	if comment := v.LineComment; v.Style == 0 && len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#") {
		r.fail(v.Line, "YAML reads %q as a comment; put the whole %s in quotes", comment, v.key)
	}
	return r.text(v)
}

func (r *reader) texts(v value) (all []string) {
	for _, item := range r.list(v) {
		all = append(all, r.text(item))
	}
	return all
}

func (r *reader) oneOf(v value, choices ...string) string {
	text := strings.ToLower(strings.TrimSpace(r.text(v)))
	if !slices.Contains(choices, text) {
		r.fail(v.Line, "%s is %q; give %s", v.key, v.Value, strings.Join(choices, " or "))
	}
	return text
}

func (r *reader) flag(v value) bool {
	if on, known := map[string]bool{"yes": true, "on": true, "no": false, "off": false}[strings.ToLower(v.Value)]; known {
		return on
	}
	return r.oneOf(v, "true", "false") == "true"
}

func (r *reader) number(v value, least, most float64) float64 {
	number, err := strconv.ParseFloat(strings.TrimSpace(r.text(v)), 64)
	if err != nil || !(number >= least && number <= most) {
		r.fail(v.Line, "%s is %q; give a number from %s to %s", v.key, v.Value, strconv.FormatFloat(least, 'f', -1, 64), strconv.FormatFloat(most, 'f', -1, 64))
		return 0
	}
	return number
}

func (r *reader) whole(v value, least, most float64) int64 {
	number := r.number(v, least, most)
	if number != math.Trunc(number) {
		r.fail(v.Line, "%s is %q; give a whole number", v.key, v.Value)
	}
	return int64(number)
}

// milliseconds reads a time with its unit, because a bare 2 could mean seconds.
func (r *reader) milliseconds(v value) int64 {
	duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(r.text(v), " ", "")))
	if err != nil || duration < time.Millisecond {
		r.fail(v.Line, "%s is %q; give a time with its unit, like 500ms or 90s", v.key, v.Value)
	}
	return duration.Milliseconds()
}
