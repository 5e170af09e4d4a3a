package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

const lineWidth = 100

// writer turns one scenario into JavaScript.
type writer struct {
	names   map[*scenario.Step]string
	helpers map[string]bool
}

// code is JavaScript that is written as it is.
type code string

func (w *writer) scenario(s *scenario.Scenario) string {
	w.names = map[*scenario.Step]string{}
	taken := map[string]int{}
	for _, step := range s.Steps {
		name := map[string]string{"POST": "posted", "PUT": "put", "PATCH": "patched", "DELETE": "deleted"}[step.Method]
		if step.Setup {
			name = "given"
		} else if name == "" {
			name = "read"
		}
		if taken[name]++; taken[name] > 1 {
			name += fmt.Sprint(taken[name])
		}
		w.names[step] = name
	}
	var steps []string
	for _, step := range s.Steps {
		steps = append(steps, w.step(step, s.Expected[step]))
	}
	return strings.Join(steps, "\n")
}

func (w *writer) step(step *scenario.Step, expected scenario.Expectation) string {
	name := w.names[step]
	out := fmt.Sprintf("const %s = await %s;\n", name, w.request(step))
	if step.Undo != nil {
		out += fmt.Sprintf("if (%s.status < 400) app.afterwards(() => %s);\n", name, w.request(step.Undo))
	}
	assert := func(part, matcher string, values ...any) {
		var args []string
		for _, value := range values {
			args = append(args, w.value(value))
		}
		out += fmt.Sprintf("expect(%s%s).%s(%s);\n", name, part, matcher, strings.Join(args, ", "))
	}
	if expected.Status == 0 {
		out += "// This route was decided to have a bug, so its answer is not pinned.\n"
	} else {
		assert(".status", "toBe", float64(expected.Status))
	}
	if len(expected.Headers) > 0 {
		assert(".headers", "toMatchObject", expected.Headers)
	}
	if len(expected.Cookies) > 0 {
		assert(".cookies", "toStrictEqual", expected.Cookies)
	}
	if expected.HasBody {
		assert(".body", "toStrictEqual", expected.Body)
	}
	if page := expected.Page; page != nil {
		if page.Title != "" {
			assert(".title", "toBe", page.Title)
		}
		if len(page.Links) > 0 {
			assert(".links", "toEqual", code("expect.arrayContaining("+w.value(page.Links)+")"))
		}
		texts := slices.Clone(page.Texts)
		for _, pattern := range page.Patterns {
			texts = append(texts, code("/"+pattern+"/"))
		}
		switch {
		case page.Whole:
			assert("", "toShow", texts, code("{ andNothingElse: true }"))
		case page.Unordered:
			assert("", "toShow", texts, code("{ inAnyOrder: true }"))
		case len(texts) > 0:
			assert("", "toShow", texts)
		}
	}
	if step.Repeat > 0 {
		return fmt.Sprintf("for (let turn = 0; turn < %d; turn++) {\n%s}\n", step.Repeat, indent(out))
	}
	return out
}

func (w *writer) request(step *scenario.Step) string {
	if step.Page {
		if step.StorageState != "" {
			return fmt.Sprintf("app.page(%s, %s)", w.value(step.Path), quote(step.StorageState))
		}
		return fmt.Sprintf("app.page(%s)", w.value(step.Path))
	}
	var options scenario.Object
	if len(step.Query) > 0 {
		options = options.With("query", step.Query)
	}
	if len(step.Headers) > 0 {
		options = options.With("headers", step.Headers)
	}
	if step.Encoding != "" {
		options = options.With(step.Encoding, step.Body)
	}
	call := "app.send(" + quote(step.Method) + ", " + w.value(step.Path)
	if len(options) > 0 {
		call += ", " + w.value(options)
	}
	return call + ")"
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

func (w *writer) value(value any) string {
	switch value := value.(type) {
	case code:
		return string(value)
	case string:
		return w.text(scenario.Text{value})
	case scenario.Text:
		return w.text(value)
	case scenario.Object:
		var members []string
		for _, member := range value {
			key := member.Key
			if key == "__proto__" {
				key = "[" + quote(key) + "]"
			} else if !identifier.MatchString(key) {
				key = quote(key)
			}
			members = append(members, key+": "+w.value(member.Value))
		}
		return wrap("{ ", members, " }")
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, w.value(item))
		}
		return wrap("[", items, "]")
	case scenario.Tag:
		return tagExpression(value)
	case scenario.Turn:
		return "turn"
	case scenario.Secret:
		return "process.env[" + quote(value.Name) + "]"
	case scenario.Ref:
		return w.reference(value)
	case nil, bool, float64:
		return scenario.Encode(value)
	}
	return w.matcher(value)
}

func (w *writer) matcher(value any) string {
	helper := func(name string) string {
		w.helpers[name] = true
		return name
	}
	switch value := value.(type) {
	case scenario.Any:
		if value.Type == "" {
			return helper("present")
		}
		return "expect.any(" + strings.ToUpper(value.Type[:1]) + value.Type[1:] + ")"
	case scenario.Format:
		if value.Name != "" {
			return helper(value.Name)
		}
		return "expect.stringMatching(/" + value.Pattern + "/)"
	case scenario.Token:
		return helper("jwtValidFor") + "({ minutes: " + scenario.Encode(float64(value.Minutes)) + " })"
	case scenario.Some:
		return "expect.objectContaining(" + w.value(scenario.Object(value)) + ")"
	case scenario.Offset:
		if value.By == 0 {
			return w.reference(value.Ref)
		}
		return strings.Replace(w.reference(value.Ref)+" + "+scenario.Encode(value.By), " + -", " - ", 1)
	case scenario.Length:
		return w.reference(value.Of) + ".length"
	case scenario.Slice:
		return fmt.Sprintf("%s.slice(%d, %d)", w.reference(value.Of), value.From, value.To)
	case scenario.Listing:
		var parts scenario.Object
		if value.Own != nil {
			if parts = parts.With("tag", scenario.Tag{}); len(value.IDs) > 0 {
				parts = parts.With("ids", value.IDs)
			}
			parts = parts.With("own", value.Own)
		}
		if len(value.Includes) > 0 {
			parts = parts.With("includes", value.Includes)
		}
		if len(value.Every) > 0 {
			parts = parts.With("every", value.Every)
		}
		if value.Length >= 0 {
			parts = parts.With("length", float64(value.Length))
		}
		return helper("listing") + "(" + w.value(parts) + ")"
	}
	panic(fmt.Sprintf("suite: cannot write a %T", value))
}

func wrap(open string, parts []string, closing string) string {
	line := strings.Join(parts, ", ")
	switch {
	case len(parts) == 0:
		return strings.TrimSpace(open) + strings.TrimSpace(closing)
	case len(line) <= lineWidth-25 && !strings.Contains(line, "\n"):
		return open + line + closing
	}
	return strings.TrimSpace(open) + "\n" + indent(strings.Join(parts, ",\n")+",\n") + strings.TrimSpace(closing)
}

func (w *writer) reference(ref scenario.Ref) string {
	out := w.names[ref.Step]
	for _, step := range ref.Path {
		holding, isHolding := step.(scenario.Holding)
		switch key, isKey := step.(string); {
		case isHolding:
			out += ".find(app.holding(" + w.value(holding.Text) + "))"
		case !isKey:
			out += fmt.Sprintf("[%d]", step)
		case identifier.MatchString(key):
			out += "." + key
		default:
			out += "[" + quote(key) + "]"
		}
	}
	return out
}

func tagExpression(tag scenario.Tag) string {
	out := "app.tag"
	if tag.Digits {
		out = "app.digits"
	}
	if tag.Last > 0 {
		out += fmt.Sprintf(".slice(-%d)", tag.Last)
	}
	if tag.Upper && !tag.Digits {
		out += ".toUpperCase()"
	}
	return out
}

var padding = regexp.MustCompile(`x{16,}|X{16,}`)

// text writes a plain string where it can, and a template where a part varies.
func (w *writer) text(text scenario.Text) string {
	var template, plain strings.Builder
	varies := false
	var add func(part any)
	add = func(part any) {
		switch part := part.(type) {
		case scenario.Text:
			for _, inner := range part {
				add(inner)
			}
		case scenario.Tag, scenario.Ref, scenario.Turn, scenario.Secret:
			varies = true
			template.WriteString("${" + w.value(part) + "}")
		default:
			spelled := scenario.Spell(part)
			plain.WriteString(spelled)
			template.WriteString(padding.ReplaceAllStringFunc(escape(spelled, "`$"), func(run string) string {
				varies = true
				return fmt.Sprintf("${'%s'.repeat(%d)}", run[:1], len(run))
			}))
		}
	}
	if add(text); varies {
		return "`" + template.String() + "`"
	}
	return quote(plain.String())
}

func quote(text string) string { return "'" + escape(text, "'") + "'" }

// escape makes text safe between JavaScript's quotes, and leaves nothing in it that a terminal or an editor would act on.
func escape(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\\' || strings.ContainsRune(special, r):
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\uFEFF':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
