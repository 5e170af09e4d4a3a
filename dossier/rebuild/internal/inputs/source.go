package inputs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Source is an app's code, with its constants and its schemas.
type Source struct {
	files    []*syntax.File
	text     string
	declared map[string][]*syntax.Node
	schemas  []*schema
	sites    []site
}

// schema is any table from names to rules: a model, or a validator's object. No library is known by its calls.
type schema struct {
	// names are those that it is declared under, and then its file's.
	names []string
	rules []rule
}

type rule struct {
	key, text string
	node      *syntax.Node
	inner     *schema
}

var (
	readsLikeRule = regexp.MustCompile(`(?i)\btype\s*:|^\[?(string|number|boolean|date)\b|^(z|v|t|joi|yup|type|datatypes|sequelize|mongoose)\s*\.|schema\b`)
	prismaModel   = regexp.MustCompile(`(?m)^model (\w+) \{([^}]*)\}`)
	prismaField   = regexp.MustCompile(`(?m)^\s*(\w+)\s+(\w+)(.*)`)
)

// NewSource indexes an app's files. text is all of its source, with its JSON and Prisma files.
func NewSource(files []*syntax.File, text string) *Source {
	s := &Source{files: files, text: text, declared: map[string][]*syntax.Node{}}
	for _, file := range files {
		file.Root.Walk(func(node *syntax.Node) bool {
			name := cmp.Or(node.Field("name"), node.Field("left").Field("property"))
			if node.Is("variable_declarator", "enum_declaration", "assignment_expression") && node.Enclosing(syntax.FunctionTypes...) == nil {
				s.declared[name.Text()] = append(s.declared[name.Text()], node)
			}
			found := schemaAt(node)
			if found != nil {
				found.names = append(namesAround(node), strings.Split(path.Base(file.Path), ".")[0])
				s.schemas = append(s.schemas, found)
			}
			return found == nil
		})
	}
	for _, model := range prismaModel.FindAllStringSubmatch(text, -1) {
		found := &schema{names: model[1:2]}
		for _, field := range prismaField.FindAllStringSubmatch(model[2], -1) {
			enum := regexp.MustCompile(`\benum ` + field[2] + ` \{[^}]*`).FindString(text)
			found.rules = append(found.rules, rule{key: field[1], text: field[2] + field[3] + " " + enum})
		}
		s.schemas = append(s.schemas, found)
	}
	return s
}

func schemaAt(node *syntax.Node) *schema {
	if !node.Is("object", "interface_body", "object_type") {
		return nil
	}
	found, likely, wraps := &schema{}, 0, true
	for _, member := range node.Children {
		key, value := cmp.Or(member.Field("key"), member.Field("name")), cmp.Or(member.Field("value"), member.Field("type").Child(0))
		if key == nil || value == nil || key.Is("computed_property_name") {
			continue
		}
		if key.Key() == "type" && !value.Is("object", "call_expression") && node.Parent.Is("pair", "array") {
			return nil // This is one rule.
		}
		r := rule{key: key.Key(), text: value.Text(), node: member}
		value.Walk(func(inner *syntax.Node) bool {
			r.inner = cmp.Or(r.inner, schemaAt(inner))
			return r.inner == nil && !inner.IsFunction()
		})
		if readsLikeRule.MatchString(r.text) {
			likely++
		}
		found.rules, wraps = append(found.rules, r), wraps && placeNames[r.key] != ""
	}
	if wraps || 2*likely <= len(found.rules) {
		return nil
	}
	return found
}

func namesAround(node *syntax.Node) (names []string) {
	for ; node != nil; node = node.Parent {
		label, _ := node.Field("arguments").Child(0).StringValue()
		name := cmp.Or(node.Field("name"), node.Field("key"), node.Field("left").Field("property")).Key()
		names = append(names, word.FindAllString(label+" "+name, -1)...)
	}
	return names
}

// expand adds to a text the values of the constants that it names.
func (s *Source) expand(text string) string {
	for _, name := range word.FindAllString(text, -1) {
		for _, node := range s.declared[name] {
			value := cmp.Or(node.Field("value"), node.Field("right"), node.Field("body"))
			isRule := value.Is("number", "regex") || strings.ToUpper(name) == name || readsLikeRule.MatchString(value.Text()) && !strings.Contains(value.Text(), "({") ||
				node.Is("enum_declaration") || value.Is("array") && value.Child(0).Is("string")
			if isRule && len(value.Text()) < 400 && !strings.Contains(value.Text(), "require(") && !strings.Contains(value.Text(), ".model") {
				text += " " + value.Text()
			}
		}
	}
	return text
}

// Read finds what a route's code says of its inputs. registration is the code that mounts it and its middleware.
func (s *Source) Read(method, address string, registration, functions []*syntax.Node) *Route {
	route := &Route{Reached: slices.Concat(registration, functions)}
	near, far := wordsOf(registration), wordsOf(functions)
	route.Form = near["urlencoded"] && !near["json"]
	for _, use := range registration {
		for _, name := range word.FindAllString(use.Text(), -1) {
			if nodes := s.declared[name]; len(nodes) == 1 && !slices.Contains(route.Reached, nodes[0]) && nodes[0].Child(-1).Is("array") {
				route.Reached = append(route.Reached, nodes[0]) // A list of validators
			}
		}
	}
	u := &uses{s, route, map[*syntax.Node]bool{}}
	for _, node := range route.Reached {
		node.Walk(u.find)
	}
	for _, field := range route.Fields() {
		route.Reached = append(route.Reached, s.declared[field.Key()]...)
	}
	scores := map[*schema]int{}
	for _, candidate := range s.schemas {
		scores[candidate] = candidate.score(route, address, near, far)
	}
	ranked := slices.SortedStableFunc(slices.Values(s.schemas), func(a, b *schema) int { return scores[b] - scores[a] })
	known := route.Root(Body).Children
	for i, candidate := range ranked[:min(3, len(ranked))] {
		// A body may wrap its record: {"article": {...}}.
		isWrapped := len(known) == 1 && slices.ContainsFunc(candidate.names, func(name string) bool { return Stem(name) == Stem(known[0].Key()) }) &&
			!slices.ContainsFunc(candidate.rules, func(r rule) bool { return r.key == known[0].Key() })
		isQuery := slices.ContainsFunc(candidate.names, func(name string) bool { return strings.Contains(strings.ToLower(name), "query") })
		switch {
		case scores[candidate] < 2 || slices.Contains(candidate.names, "params"):
		case isQuery && (method == "GET" || i == 0):
			s.apply(candidate, route, route.Root(Query), 1<<i)
		case isWrapped:
			s.apply(candidate, route, known[0], 1<<i)
		case !isQuery && method != "GET" && method != "DELETE":
			s.apply(candidate, route, route.Root(Body), 1<<i)
		}
	}
	return route
}

func wordsOf(nodes []*syntax.Node) map[string]bool {
	words := map[string]bool{}
	for _, node := range nodes {
		for _, name := range word.FindAllString(node.Text(), -1) {
			words[name] = true
		}
	}
	return words
}

// score says how likely a schema is to be the route's: by who names it, and by the fields that they share.
func (c *schema) score(route *Route, address string, near, far map[string]bool) (score int) {
	for _, name := range c.names {
		switch {
		case placeNames[name] != "" || name == "exports":
		case near[name]:
			score += 6
		case far[name], len(name) > 2 && strings.Contains(Stem(address), Stem(strings.TrimSuffix(name, "Schema"))):
			score += 2
		}
	}
	for _, r := range c.rules {
		if slices.ContainsFunc(route.Fields(), func(field *Field) bool { return field.Key() == r.key }) {
			score++
		}
	}
	return score
}

func (s *Source) apply(c *schema, route *Route, to *Field, guess int) {
	for _, r := range c.rules {
		field := to.Child(r.key, guess)
		isArray := strings.HasPrefix(r.text, "[") || strings.HasSuffix(r.text, "[]") || firstGroup(kindWords, r.text) == "array"
		if r.node != nil {
			route.Reached = append(route.Reached, r.node)
		}
		if isArray {
			field.Kind = "array"
		}
		switch {
		case r.inner == nil:
			field.hear(s.expand(r.text))
		case isArray:
			s.apply(r.inner, route, field.Child(Element, guess), guess)
		default:
			s.apply(r.inner, route, field, guess)
		}
	}
}
