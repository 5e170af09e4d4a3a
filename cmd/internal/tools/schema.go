package tools

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func schemaOf[T any]() *jsonschema.Schema {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{}}
	findSelfEncoding(reflect.TypeFor[T](), options.TypeSchemas, map[reflect.Type]bool{})
	schema, err := jsonschema.For[T](options)
	if err != nil {
		panic(fmt.Sprintf("tools: %v", err))
	}
	// A pointer may be null, but MCP wants a plain object at the top.
	schema.Type, schema.Types = "object", nil
	return schema
}

// findSelfEncoding lets a type with its own MarshalJSON be any value, because its Go shape says nothing about its JSON.
func findSelfEncoding(t reflect.Type, found map[reflect.Type]*jsonschema.Schema, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	switch kind := t.Kind(); {
	case kind != reflect.Pointer && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()):
		found[t] = &jsonschema.Schema{Description: "any JSON value"}
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
		findSelfEncoding(t.Elem(), found, seen)
	case kind == reflect.Struct:
		for field := range t.Fields() {
			findSelfEncoding(field.Type, found, seen)
		}
	}
}

// inputSchema gives each argument one type, since some models' hosts refuse a list of types.
func inputSchema[In any]() *jsonschema.Schema {
	schema := schemaOf[In]()
	for _, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
	}
	return schema
}

// outputSchema describes Out with the fields that a Reply adds.
func outputSchema[Out any]() *jsonschema.Schema {
	schema := schemaOf[Out]()
	allowNilMaps(schema)
	allowNilEmbedded(schema, reflect.TypeFor[Out]())
	addProperties(schema, schemaOf[envelope]())
	return schema
}

// allowNilEmbedded requires no field of an embedded pointer, which JSON leaves out when that is nil.
func allowNilEmbedded(schema *jsonschema.Schema, t reflect.Type) {
	switch kind := t.Kind(); {
	case schema == nil:
	case kind == reflect.Pointer:
		allowNilEmbedded(schema, t.Elem())
	case kind == reflect.Slice:
		allowNilEmbedded(schema.Items, t.Elem())
	case kind == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if len(field.Index) > 1 && t.Field(field.Index[0]).Type.Kind() == reflect.Pointer {
				schema.Required = slices.DeleteFunc(schema.Required, func(required string) bool { return required == name })
			}
			allowNilEmbedded(schema.Properties[name], field.Type)
		}
	}
}

func allowNilMaps(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Type == "object" && len(schema.Properties) == 0 {
		schema.Type, schema.Types = "", []string{"null", "object"}
	}
	for _, property := range schema.Properties {
		allowNilMaps(property)
	}
	allowNilMaps(schema.Items)
	allowNilMaps(schema.AdditionalProperties)
}

func addProperties(schema, more *jsonschema.Schema) {
	for _, name := range more.PropertyOrder {
		if _, taken := schema.Properties[name]; taken {
			panic("tools: the registry needs the name " + name)
		}
		schema.Properties[name] = more.Properties[name]
		schema.PropertyOrder = append(schema.PropertyOrder, name)
	}
}

// listsOf returns the dotted paths of the lists that can be paged.
func listsOf(schema *jsonschema.Schema, path string) (lists []any) {
	if schema.Items != nil {
		return []any{path}
	}
	for _, name := range schema.PropertyOrder {
		if name != "leftOut" {
			lists = append(lists, listsOf(schema.Properties[name], strings.TrimPrefix(path+"."+name, "."))...)
		}
	}
	return lists
}
