package redact

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// withoutVolatile empties the volatile fields of a JSON body, at any depth, or of a form.
func (r Rules) withoutVolatile(body []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if json.Valid(body) && decoder.Decode(&value) == nil {
		r.emptyVolatile(value)
		body, _ = json.Marshal(value)
		return body
	}
	pairs := strings.Split(string(body), "&")
	for i, pair := range pairs {
		if name, _, _ := strings.Cut(pair, "="); slices.Contains(r.VolatileBodyFields, unescape(name)) {
			pairs[i] = name + "="
		}
	}
	return []byte(strings.Join(pairs, "&"))
}

func (r Rules) emptyVolatile(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			r.emptyVolatile(item)
		}
	case map[string]any:
		for name, member := range value {
			r.emptyVolatile(member)
			if slices.Contains(r.VolatileBodyFields, name) {
				value[name] = nil
			}
		}
	}
}

// IsVolatile is true for a path such as body.meta.sentAt that leads to a volatile field, or into one.
func (r Rules) IsVolatile(path string) bool {
	return slices.ContainsFunc(r.VolatileBodyFields, func(name string) bool {
		return strings.Contains(path+".", "."+name+".") || strings.Contains(path, "."+name+"[") || strings.Contains(path, `["`+name+`"]`)
	})
}
