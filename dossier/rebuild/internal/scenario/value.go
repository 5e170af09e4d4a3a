package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A value is nil, a bool, a float64, a string, a []any or an Object, as in JSON.
// In a request or an expectation it may also be a Text, a Tag, a Secret or a Ref, which Run.Resolve fills in.

// Object is a JSON object that keeps its order.
type Object []Member

// Member is one key of an Object.
type Member struct {
	Key   string
	Value any
}

// Get returns a member's value.
func (o Object) Get(key string) (any, bool) {
	for _, member := range o {
		if member.Key == key {
			return member.Value, true
		}
	}
	return nil, false
}

// With returns a copy of o in which key has this value.
func (o Object) With(key string, value any) Object {
	changed := slices.Clone(o)
	if at := slices.IndexFunc(o, func(member Member) bool { return member.Key == key }); at >= 0 {
		changed[at].Value = value
		return changed
	}
	return append(changed, Member{key, value})
}

// Text is a string that is put together from strings, Tags, Refs and Turn.
type Text []any

// Tag is a random word of TagLength letters, new for each run, by which a test knows its own data.
type Tag struct {
	// Last, unless 0, takes only so many characters from its end.
	Last int
	// Upper spells it in capitals, and Digits takes as many random digits in its place.
	Upper, Digits bool
}

// Turn is the number of the turn in a repeated Step.
type Turn struct{}

// Secret is a value that tests take from the environment, so that it is not written into them.
type Secret struct{ Name, Value string }

// Holding is a step of a Ref's path: the item of an array that holds a text.
type Holding struct{ Text any }

// Ref is a part of a step's Response.
type Ref struct {
	Step *Step
	// Path holds strings, ints and Holdings, and starts with a key of Response.
	Path []any
}

// Child extends the reference by a key or an index.
func (r Ref) Child(key any) Ref { return Ref{r.Step, append(slices.Clone(r.Path), key)} }

// Key is the last name on the path.
func (r Ref) Key() string {
	for _, step := range slices.Backward(r.Path) {
		if key, ok := step.(string); ok {
			return key
		}
	}
	return ""
}

// At follows a path of keys and indexes into a value.
func At(value any, path ...any) (any, bool) {
	for _, step := range path {
		ok := false
		switch step := step.(type) {
		case string:
			object, _ := value.(Object)
			value, ok = object.Get(step)
		case int:
			if items, _ := value.([]any); step >= 0 && step < len(items) {
				value, ok = items[step], true
			}
		}
		if !ok {
			return nil, false
		}
	}
	return value, true
}

// Walk visits value and all that is in it, each with the reference that extends at.
func Walk(value any, at Ref, visit func(any, Ref)) {
	visit(value, at)
	switch value := value.(type) {
	case Object:
		for _, member := range value {
			Walk(member.Value, at.Child(member.Key), visit)
		}
	case []any:
		for i, item := range value {
			Walk(item, at.Child(i), visit)
		}
	}
}

// Equal compares two JSON values. The order of keys does not count.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Object:
		other, ok := b.(Object)
		return ok && len(a) == len(other) && !slices.ContainsFunc(a, func(member Member) bool {
			value, has := other.Get(member.Key)
			return !has || !Equal(member.Value, value)
		})
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, Equal)
	}
	return a == b
}

// Spell writes a value as JavaScript's String does, and an object or an array as JSON.
func Spell(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		if math.Abs(value) < 1e21 {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return Encode(value)
}

// Encode writes a JSON value as JSON.
func Encode(value any) string {
	var parts []string
	switch value := value.(type) {
	case Object:
		for _, member := range value {
			parts = append(parts, Encode(member.Key)+":"+Encode(member.Value))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, Encode(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "null"
	}
	return strings.TrimSpace(text.String())
}

// Decode reads JSON, and keeps the order of keys.
func Decode(text []byte) (any, error) {
	if !json.Valid(text) {
		return nil, errors.New("not JSON")
	}
	return decode(json.NewDecoder(bytes.NewReader(text)))
}

func decode(decoder *json.Decoder) (any, error) {
	token, err := decoder.Token()
	opening, ok := token.(json.Delim)
	if err != nil || !ok {
		return token, err
	}
	object, items, seen := Object{}, []any{}, map[string]bool{}
	for decoder.More() {
		item, err := decode(decoder)
		if err != nil {
			return nil, err
		}
		if opening == '[' {
			items = append(items, item)
			continue
		}
		member := Member{Key: fmt.Sprint(item)}
		if member.Value, err = decode(decoder); err != nil {
			return nil, err
		}
		if seen[member.Key] {
			object = object.With(member.Key, member.Value)
		} else {
			object, seen[member.Key] = append(object, member), true
		}
	}
	if _, err = decoder.Token(); opening == '[' {
		return items, err
	}
	return object, err
}

// TypeOf names a value's JSON type.
func TypeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case Object:
		return "object"
	}
	return "null"
}
