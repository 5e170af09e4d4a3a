package inputs

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// Example is a request that the user has. Its host and headers are not kept.
type Example struct {
	Method, Path string
	Query, Body  any
}

type tree = map[string]any

// at follows keys into a document, and through the references of OpenAPI.
func at(document, value any, keys ...string) any {
	for hops := 0; hops < 50; hops++ {
		object, _ := value.(tree)
		if reference, ok := object["$ref"].(string); ok {
			value, keys = document, append(strings.Split(reference, "/")[1:], keys...)
		} else if len(keys) == 0 {
			return value
		} else {
			value, keys = object[keys[0]], keys[1:]
		}
	}
	return nil
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// ReadExamples reads a HAR, a Postman collection, or an OpenAPI document in JSON or YAML.
func ReadExamples(text []byte) (examples []Example, err error) {
	var document tree
	if json.Unmarshal(text, &document) != nil {
		err = yaml.Unmarshal(text, &document)
	}
	if err != nil {
		// The library's message may quote a value.
		return nil, errors.New("it is neither JSON nor YAML" + regexp.MustCompile(`: line \d+`).FindString(err.Error()) + "; export it again")
	}
	for _, entry := range as[[]any](at(nil, document, "log", "entries")) {
		examples = append(examples, sent(at(nil, entry, "request", "method"), at(nil, entry, "request", "url"), at(nil, entry, "request", "postData", "text")))
	}
	for items := as[[]any](document["item"]); len(items) > 0; items = append(items[1:], as[[]any](at(nil, items[0], "item"))...) {
		if request := as[tree](at(nil, items[0], "request")); request != nil {
			form := url.Values{}
			for _, pair := range as[[]any](at(nil, request, "body", "urlencoded")) {
				form.Set(as[string](at(nil, pair, "key")), as[string](at(nil, pair, "value")))
			}
			address := cmp.Or(as[string](at(nil, request, "url", "raw")), as[string](request["url"]))
			examples = append(examples, sent(request["method"], address, cmp.Or(as[string](at(nil, request, "body", "raw")), form.Encode())))
		}
	}
	paths := as[tree](document["paths"])
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		for _, method := range []string{"get", "post", "put", "patch", "delete"} {
			if operation := at(document, paths[path], method); operation != nil {
				examples = append(examples, described(document, operation, strings.ToUpper(method), path))
			}
		}
	}
	if len(examples) == 0 {
		return nil, errors.New("it holds no request; give a HAR, a Postman collection or an OpenAPI document")
	}
	return examples, nil
}

var origin = regexp.MustCompile(`^(\w+://)?[^/]*`)

func sent(method, address, body any) Example {
	form := func(text string) any {
		fields := tree{}
		values, _ := url.ParseQuery(text)
		for key := range values {
			fields[key] = values.Get(key)
		}
		return fields
	}
	path, query, _ := strings.Cut(origin.ReplaceAllString(as[string](address), ""), "?")
	example := Example{Method: strings.ToUpper(as[string](method)), Path: path, Query: form(query)}
	if text := strings.TrimSpace(as[string](body)); strings.HasPrefix(text, "{") {
		_ = yaml.Unmarshal([]byte(placeholder.ReplaceAllString(text, "null")), &example.Body) // One that does not parse gives no fields.
	} else {
		example.Body = form(text)
	}
	return example
}

var placeholder = regexp.MustCompile(`"?\{\{[^{}]*\}\}"?`)

func described(document, operation any, method, path string) Example {
	content, query := at(document, operation, "requestBody", "content", "application/json"), tree{}
	for _, parameter := range as[[]any](at(document, operation, "parameters")) {
		switch at(document, parameter, "in") {
		case "query":
			query[as[string](at(document, parameter, "name"))] = instance(document, parameter, 0)
		case "body":
			content = parameter
		}
	}
	return Example{method, path, query, instance(document, content, 0)}
}

// instance makes a value from a schema's examples. Where there is none, it is nil and gives just a field's name.
func instance(document, schema any, depth int) any {
	object := as[tree](at(document, schema))
	for _, given := range slices.Concat([]any{object["example"], object["default"]}, as[[]any](object["enum"])) {
		if given != nil {
			return given
		}
	}
	switch {
	case depth > 6:
		return nil
	case object["schema"] != nil:
		return instance(document, object["schema"], depth+1)
	case object["items"] != nil:
		return []any{instance(document, object["items"], depth+1)}
	}
	members := tree{}
	for _, part := range as[[]any](object["allOf"]) {
		maps.Copy(members, as[tree](instance(document, part, depth+1)))
	}
	for key, property := range as[tree](object["properties"]) {
		members[key] = instance(document, property, depth+1)
	}
	return members
}

// Take adds an example's fields to the route, and its values but for secrets.
func (r *Route) Take(example Example) {
	values := map[*Field]any{}
	var take func(field *Field, value any)
	take = func(field *Field, value any) {
		if items := as[[]any](value); len(items) > 0 && len(as[tree](items[0])) > 0 {
			take(field.Child(Element, 0), items[0])
		} else if members, isObject := value.(tree); isObject {
			for _, key := range slices.Sorted(maps.Keys(members)) {
				take(field.Child(key, 0), members[key])
			}
		} else if text := scenario.Encode(value); !strings.Contains(text, "null") && !strings.Contains(text, "{{") && len(secrets.InVariable(field.Key(), text)) == 0 {
			values[field], _ = scenario.Decode([]byte(text))
			field.Kind = cmp.Or(field.Kind, scenario.TypeOf(values[field]))
			add(&field.Known, values[field])
		}
	}
	take(r.Root(Query), as[tree](example.Query))
	take(r.Root(Body), as[tree](example.Body))
	r.Examples = append(r.Examples, values)
}
