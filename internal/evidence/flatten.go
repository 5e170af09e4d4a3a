package evidence

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Leaf is one value in a JSON document, with the way to it, such as items[0].count.
type Leaf struct{ Path, Value string }

const (
	// maxLeaves bounds the leaves of one document. The last one then holds all that are left.
	maxLeaves    = 200
	restOfLeaves = "(the rest)"
	// maxFlattenDepth keeps paths short. What lies deeper is one leaf.
	maxFlattenDepth = 24
)

// Flatten lists the leaves of a JSON document, in an order that owes nothing to that of its keys, and is false for any other text.
// Documents with other data have other leaves, and no leaf's value is empty.
func Flatten(text string) ([]Leaf, bool) {
	value, isJSON := parseJSON(text)
	if !isJSON {
		return nil, false
	}
	leaves := appendLeaves(nil, "", value, 0)
	if len(leaves) <= maxLeaves {
		return leaves, true
	}
	var rest []string
	for _, leaf := range leaves[maxLeaves-1:] {
		rest = append(rest, leaf.Path+": "+leaf.Value)
	}
	return append(leaves[:maxLeaves-1:maxLeaves-1], Leaf{restOfLeaves, strings.Join(rest, "\n")}), true
}

func parseJSON(text string) (value any, isJSON bool) {
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	// Ids are often too long for a float.
	decoder.UseNumber()
	return value, decoder.Decode(&value) == nil
}

var plainKey = regexp.MustCompile(`^[\pL\pN_$@:/-]+$`)

func appendLeaves(leaves []Leaf, path string, value any, depth int) []Leaf {
	before := len(leaves)
	if depth < maxFlattenDepth {
		leaves = appendInner(leaves, path, value, depth+1)
	}
	if len(leaves) > before {
		return leaves
	}
	// A string keeps its quotes only where it could be taken for something else, as "1" could.
	if text, isString := value.(string); isString && text != "" && !json.Valid([]byte(text)) {
		return append(leaves, Leaf{path, text})
	}
	return append(leaves, Leaf{path, encodeJSON(value)})
}

// appendInner adds nothing for a value that holds no others.
func appendInner(leaves []Leaf, path string, value any, depth int) []Leaf {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			step := "[" + encodeJSON(key) + "]"
			if plainKey.MatchString(key) {
				step = "." + key
			}
			leaves = appendLeaves(leaves, strings.TrimPrefix(path+step, "."), value[key], depth)
		}
	case []any:
		for i, item := range value {
			leaves = appendLeaves(leaves, fmt.Sprintf("%s[%d]", path, i), item, depth)
		}
	case string:
		// Libraries that store state often put JSON inside a string.
		if !strings.HasPrefix(value, "{") && !strings.HasPrefix(value, "[") {
			break
		}
		if inner, isJSON := parseJSON(value); isJSON {
			leaves = appendLeaves(leaves, cmp.Or(path, "value")+"(JSON)", inner, depth)
		}
	}
	return leaves
}

func encodeJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}
