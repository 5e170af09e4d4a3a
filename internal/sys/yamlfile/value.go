package yamlfile

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/internal/sys/wording"
)

// maxValues bounds what a file may hold once its aliases are spelled out.
const maxValues = 200_000

// Value is a node of a tree that is being read. The tree keeps its first error, so that a reader checks Err once, at its end.
type Value struct {
	*yaml.Node
	// Key is the known spelling of the key that the value stands under.
	Key string

	name any
	tree *tree
}

type tree struct {
	path string
	err  error
	seen int
}

// Parse returns the one document of the file at path. empty says what to put in a file that has none.
func Parse(path string, data []byte, syntaxAdvice, empty string) Value {
	file := Value{Node: &yaml.Node{Line: 1}, name: "the file", tree: &tree{path: path}}
	switch root, problem := decode(data, syntaxAdvice); {
	case problem != nil:
		file.Line = problem.line
		file.Fail("%s", problem.text)
	case root == nil:
		file.Fail("the file is empty; %s", empty)
	default:
		file.Node = root
	}
	return file
}

// Of lets a flag's text, or decoded JSON, be read as a file's value is. Errors call it name.
func Of(name wording.Term, value any) Value {
	// Encode would turn a file's name that is not UTF-8 into base64.
	text, isText := value.(string)
	v := Value{Node: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}, name: name, tree: &tree{}}
	if !isText {
		v.Check(v.Encode(value))
	}
	return v
}

// InFile is false for a value that Of made.
func (v Value) InFile() bool { return v.tree.path != "" }

// Err returns the tree's first error. In a file, it starts with the path and the line.
func (v Value) Err() error { return v.tree.err }

// Fail records an error at the value's line.
func (v Value) Fail(format string, args ...any) {
	if v.tree.err != nil {
		return
	}
	v.tree.err = wording.Errorf(format, args...)
	if v.InFile() {
		v.tree.err = fmt.Errorf("%s:%d: %s", v.tree.path, v.Line, v.tree.err.Error())
	}
}

// Check records err, if it is not nil.
func (v Value) Check(err error) {
	if err != nil {
		v.Fail("%w", err)
	}
}

// Refuse records that the value is wrong, and what to give instead.
func (v Value) Refuse(fix string) { v.Fail("%v is %q; %s", v.name, v.Value, fix) }

// Called returns the value under the name that errors should use, such as "a step".
func (v Value) Called(name string) Value {
	v.name = name
	return v
}

// At returns another node of the same tree, or the one that it is an alias of.
func (v Value) At(node *yaml.Node) Value {
	v.Node = node
	v.tree.seen++
	if v.tree.seen > maxValues {
		v.Fail("the file holds more than %d values once its aliases are spelled out; split it", maxValues)
	}
	if node.Kind == yaml.AliasNode {
		v.Node = node.Alias
	}
	return v
}

// CheckVersion comes before Mapping, because a newer file's keys are not errors of its author's.
func (v Value) CheckVersion(newest int64, program string) {
	for i := 0; v.Kind == yaml.MappingNode && i+1 < len(v.Content); i += 2 {
		if !sameWord(v.Content[i].Value, "version") {
			continue
		}
		item := v.At(v.Content[i+1]).Called("version")
		if version := item.Whole(1, math.MaxInt32); version > newest {
			item.Fail("version %d is newer than this %s, which reads up to %d; upgrade %[2]s", version, program, newest)
		}
	}
}

// canonical lets maxTime, max-time and max_time be one key.
var canonical = strings.NewReplacer("-", "", "_", "")

func sameWord(a, b string) bool { return strings.EqualFold(canonical.Replace(a), canonical.Replace(b)) }

// Mapping returns a mapping's values in the file's order. It refuses a key that is unknown or repeated.
func (v Value) Mapping(known ...string) (values []Value) {
	if v.Kind != yaml.MappingNode {
		v.Fail("%v must be `key: value` lines; the keys are %s", v.name, strings.Join(known, ", "))
	}
	for i := 0; v.Err() == nil && i+1 < len(v.Content); i += 2 {
		key := Value{Node: v.Content[i], tree: v.tree}
		at := slices.IndexFunc(known, func(k string) bool { return sameWord(k, key.Value) })
		switch {
		case at < 0:
			key.Fail("the key %q is unknown in %v; %s", key.Value, v.name, nearest(key.Value, known))
		case slices.ContainsFunc(values, func(other Value) bool { return other.Key == known[at] }):
			key.Fail("%s is given twice; keep one, or join the two", known[at])
		default:
			item := v.At(v.Content[i+1]).Called(known[at])
			item.Key = known[at]
			values = append(values, item)
		}
	}
	return values
}

// Entries returns the values of a mapping whose keys are the author's own, such as the names of cookies.
func (v Value) Entries() (values []Value) {
	if v.Kind != yaml.MappingNode {
		v.Fail("%v must be `name: value` lines", v.name)
	}
	seen := map[string]bool{}
	for i := 0; v.Err() == nil && i+1 < len(v.Content); i += 2 {
		key := v.At(v.Content[i]).Text()
		item := v.At(v.Content[i+1]).Called(key)
		if seen[key] {
			item.Fail("%s is given twice; keep one", key)
		}
		item.Key, seen[key] = key, true
		values = append(values, item)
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

// List takes a single value as a list of one.
func (v Value) List() (items []Value) {
	if v.Tag == "!!null" {
		v.Fail("%v has no value; list some, write [] for none, or leave it out", v.name)
		return nil
	}
	if v.Kind != yaml.SequenceNode {
		return []Value{v}
	}
	for _, item := range v.Content {
		if v.Err() == nil {
			items = append(items, v.At(item))
		}
	}
	return items
}

// Text refuses an empty value, which a template gives for a variable that is not set.
func (v Value) Text() string {
	text := v.AnyText()
	if strings.TrimSpace(text) == "" || v.Tag == "!!null" {
		v.Fail("%v is empty; give it a value, or leave it out", v.name)
	}
	return text
}

// AnyText accepts "".
func (v Value) AnyText() string {
	switch {
	case v.Kind != yaml.ScalarNode:
		v.Fail("%v must be a single value; put it in quotes if it starts with [ or {", v.name)
	case v.Tag == "!!null" && v.Value == "":
		v.Fail("%v has no value; give it one, in quotes if it starts with #, or leave it out", v.name)
	}
	return v.Value
}

// Selector also refuses one that a comment has cut short, such as `main #price`, which would select more than was meant.
func (v Value) Selector() string {
	if comment := v.LineComment; v.Style == 0 && len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#") {
		v.Fail("YAML reads %q as a comment; put the whole %v in quotes", comment, v.name)
	}
	return v.Text()
}

// Path takes a relative path in a file from that file's directory.
func (v Value) Path() string {
	if !v.InFile() {
		return v.Text()
	}
	path := strings.TrimSpace(v.Text())
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(v.tree.path), strings.ReplaceAll(path, `\`, "/"))
}

// Texts reads a list of Text.
func (v Value) Texts() (all []string) {
	for _, item := range v.List() {
		all = append(all, item.Text())
	}
	return all
}

// OneOf reads one of the choices, in any letter case.
func (v Value) OneOf(choices ...string) string {
	text := strings.ToLower(strings.TrimSpace(v.Text()))
	if !slices.Contains(choices, text) {
		v.Refuse("give " + strings.Join(choices, " or "))
	}
	return text
}

// Bool also reads yes, no, on and off.
func (v Value) Bool() bool {
	if on, known := map[string]bool{"yes": true, "on": true, "no": false, "off": false}[strings.ToLower(v.Value)]; known {
		return on
	}
	return v.OneOf("true", "false") == "true"
}

// Number reads one from least to most.
func (v Value) Number(least, most float64) float64 {
	number, err := strconv.ParseFloat(strings.TrimSpace(v.Text()), 64)
	if err != nil || !(number >= least && number <= most) {
		v.Refuse(fmt.Sprintf("give a number from %s to %s", strconv.FormatFloat(least, 'f', -1, 64), strconv.FormatFloat(most, 'f', -1, 64)))
		return 0
	}
	return number
}

// Whole is Number with no fraction.
func (v Value) Whole(least, most float64) int64 {
	number := v.Number(least, most)
	if number != math.Trunc(number) {
		v.Refuse("give a whole number")
	}
	return int64(number)
}

// Milliseconds reads a time with its unit, because a bare 2 could mean seconds.
func (v Value) Milliseconds() int64 {
	duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(v.Text(), " ", "")))
	if err != nil || duration < time.Millisecond {
		v.Refuse("give a time with its unit, like 500ms or 90s")
	}
	return duration.Milliseconds()
}
