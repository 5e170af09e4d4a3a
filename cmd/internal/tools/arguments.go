package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// decode fills in from arguments, refusing whatever the schema does not allow. Names must match
// exactly, which encoding/json alone does not ask. A null counts as an argument left out,
// as some hosts send one for each, but not for against: the page would be compared with itself.
func decode(tool string, schema *jsonschema.Schema, arguments json.RawMessage, in any) error {
	refuse := func(format string, args ...any) error {
		return &Refusal{Reason: fmt.Sprintf(format, args...), Fix: tool + " takes " + Signature(schema)}
	}
	var given map[string]any
	if len(bytes.TrimSpace(arguments)) > 0 && json.Unmarshal(arguments, &given) != nil {
		return refuse("the arguments are not a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property, known := schema.Properties[name]
		if !known {
			return refuse("there is no argument %q", name)
		}
		if !slices.Contains(schema.Required, name) && (isEmpty(given[name]) || given[name] == nil && name == "against") {
			return refuse("%s is empty: give it a value, or leave it out", name)
		}
		if given[name] == nil {
			continue
		}
		resolved, err := property.Resolve(nil)
		if err != nil {
			return err
		}
		if resolved.Validate(given[name]) != nil {
			value, _ := json.Marshal(given[name])
			return refuse("%s must be %s, not %.80s", name, expected(property), value)
		}
	}
	for _, name := range schema.Required {
		if given[name] == nil || isEmpty(given[name]) {
			return refuse("%s is missing or empty", name)
		}
	}
	// Encoding again turns 5.0 into 5, which an int field accepts.
	normal, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(normal, in)
	}
	if err != nil {
		return refuse("%v", err)
	}
	return nil
}

// isEmpty is true for blank text, and for a list that has no item or an empty one.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value) == ""
	case []any:
		return len(value) == 0 || slices.ContainsFunc(value, isEmpty)
	}
	return false
}

// Signature lists an input schema's arguments, with a ? after each optional one.
func Signature(schema *jsonschema.Schema) string {
	var names []string
	for _, name := range schema.PropertyOrder {
		if !slices.Contains(schema.Required, name) {
			name += "?"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func expected(property *jsonschema.Schema) string {
	if len(property.Enum) > 0 {
		choices, _ := json.Marshal(property.Enum)
		return "one of " + string(choices)
	}
	kind := property.Type
	if len(property.Types) > 0 {
		kind = property.Types[len(property.Types)-1]
	}
	text := map[string]string{
		"string": "a string", "boolean": "true or false", "integer": "a whole number",
		"number": "a number", "array": "a list", "object": "an object",
	}[kind]
	if property.Items != nil {
		text += ", each item " + expected(property.Items)
	}
	if property.Minimum != nil {
		text += fmt.Sprintf(" from %v", *property.Minimum)
	}
	if property.Maximum != nil {
		text += fmt.Sprintf(" up to %v", *property.Maximum)
	}
	return text
}
