package inputs

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// Watcher is the preload that writes a Trace of each request to TraceFile beside it.
//
//go:embed watch.cjs
var Watcher []byte

// TraceFile holds the last request's Trace.
const TraceFile = "trace.json"

// Trace is what the app did with one request.
type Trace struct {
	// Missed are the fields that it looked for in vain: a place, and then keys.
	Missed [][]string
	// Errors are the messages of the errors that it made, whether or not it told of them.
	Errors []string
	Tests  []struct {
		Site   int
		Values [2]any
	}
}

// site is a place where the app tests a value: a comparison, a look-up or a condition.
type site struct {
	node     *syntax.Node
	operands [2]*syntax.Node
	ordered  bool
}

var lookUps = []string{"includes", "indexOf", "has", "get", "test", "match"}

func siteAt(node *syntax.Node) site {
	callee, args := node.Field("function"), node.Field("arguments")
	switch operator := node.Field("operator").Text(); {
	case node.Is("binary_expression") && slices.Contains([]string{"==", "===", "!=", "!==", "<", "<=", ">", ">="}, operator):
		return site{node, [2]*syntax.Node{node.Field("left"), node.Field("right")}, strings.ContainsAny(operator, "<>")}
	case node.Is("switch_case"):
		return site{node, [2]*syntax.Node{node.Parent.Parent.Field("value").Child(0), node.Field("value")}, false}
	case node.Is("if_statement"):
		return site{node, [2]*syntax.Node{nil, node.Field("condition").Child(0)}, false}
	case (callee.Text() == "Math.min" || callee.Text() == "Math.max") && len(args.Items()) == 2:
		return site{node, [2]*syntax.Node{args.Child(0), args.Child(1)}, true}
	case slices.Contains(lookUps, callee.Field("property").Text()) && len(args.Items()) == 1 && !strings.Contains(callee.Text(), "?."):
		return site{node, [2]*syntax.Node{callee.Field("object"), args.Child(0)}, false}
	}
	return site{}
}

// Instrument returns the app's files with each test of a value made to tell the Watcher.
func (s *Source) Instrument() map[string][]byte {
	overlay := map[string][]byte{}
	for _, file := range s.files {
		var wraps []syntax.Wrap
		file.Root.Walk(func(node *syntax.Node) bool {
			found := siteAt(node)
			// A bundler removes the branches of some tests, and must still be able to.
			if found.node == nil || slices.ContainsFunc(found.operands[:], func(operand *syntax.Node) bool {
				return operand.StartsStatement() || operand.Is("super", "spread_element", "sequence_expression") || ofBundler.MatchString(operand.Text())
			}) {
				return true
			}
			for side, operand := range found.operands {
				if operand != nil {
					wraps = append(wraps, syntax.Wrap{Start: operand.Start, End: operand.End, Before: "(globalThis.__watch ?? ((v) => v))(", After: fmt.Sprintf(", %d, %d)", len(s.sites), side)})
				}
			}
			s.sites = append(s.sites, found)
			return true
		})
		if source, parses := file.Wrapped(wraps); parses && len(wraps) > 0 {
			overlay[file.Path] = source
		}
	}
	return overlay
}

var (
	ofBundler = regexp.MustCompile(`typeof window|NODE_ENV|NEXT_RUNTIME|require\.main`)
	// notAField matches what libraries look for on any object, and the headers of the connection.
	notAField = regexp.MustCompile(`^(_|\$|to[A-Z]|is(Joi|Mongoose)|if-|x-forwarded|accept|content-|access-control|sec-)|` +
		`^(then|length|constructor|raw|host|origin|referr?er|connection|upgrade|cookie|range|expect|transfer-encoding|cache-control|user-agent|trim|map|forEach|filter|includes|split|replace)$`)
	constantName = regexp.MustCompile(`^\W|(^|\.)[A-Z][\w.]*$|^\d`)
)

// Watch takes hints from the trace of a request, of which sent holds the values.
// It returns the outcome of each test that ran, and of each that compared sizes.
func (s *Source) Watch(route *Route, trace Trace, sent map[*Field]any) (covered, sizes []string) {
	for _, path := range trace.Missed {
		key := path[len(path)-1]
		if !notAField.MatchString(key) && (key == "authorization" || s.names(key)) && (len(path) == 2 || path[0] == string(Body)) {
			field := route.Root(Place(path[0]))
			for _, key := range path[1:] {
				field = field.Child(key, 0)
			}
		}
	}
	for _, test := range trace.Tests {
		at := s.sites[test.Site]
		left, _ := test.Values[0].(float64)
		right, _ := test.Values[1].(float64)
		outcome := fmt.Sprint(test.Site, at.operands[0] == nil && test.Values[1] == true)
		if operator := at.node.Field("operator").Text(); at.ordered {
			outcome = fmt.Sprint(test.Site, left < right || left == right && operator != "<" && operator != ">=")
			sizes = append(sizes, outcome)
		}
		covered = append(covered, outcome)
		for field, value := range sent {
			for side, operand := range at.operands {
				seen, spelled := scenario.Spell(test.Values[side]), scenario.Spell(value)
				isLength := strings.HasSuffix(operand.Text(), ".length") && seen == fmt.Sprint(len(spelled))
				if operand != nil && at.operands[1-side] != nil && (isLength || strings.EqualFold(seen, spelled) || len(seen) > 8 && strings.HasSuffix(spelled, " "+seen)) {
					s.compared(field, test.Values[1-side], at.ordered || isLength, constantName.MatchString(at.operands[1-side].Text()))
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(covered))), slices.Compact(slices.Sorted(slices.Values(sizes)))
}

func (s *Source) names(key string) bool {
	return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(key) + `\b`).MatchString(s.text)
}

// compared notes what a field was held against. A text that is not in the source was made by an earlier request, or is private.
func (s *Source) compared(field *Field, other any, ordered, constant bool) {
	switch other := other.(type) {
	case map[string]any:
		add(&field.Patterns, fmt.Sprint(other["pattern"]))
	case []any:
		for _, item := range other {
			s.compared(field, item, false, constant)
		}
	case float64:
		if ordered {
			add(&field.Limits, other)
		} else {
			add(&field.Known, any(other))
		}
	case string:
		if isWritten := word.MatchString(other) && strings.Contains(s.text, strings.TrimPrefix(other, "Bearer ")); isWritten && constant {
			add(&field.Choices, any(other))
		} else if isWritten {
			add(&field.Known, any(other))
		}
	}
}

var (
	sentenceEnd = regexp.MustCompile(`\},\s*\{|[.;] |\n\n|", ?"(?:[A-Z]|\\")|, (?:\w+: |["'\x60]\w+["'\x60] )`)
	plainWords  = regexp.MustCompile(`(?i)^(.|an|and|or|the|is|are|be|of|to|in|at|not|no|must|should|cannot|can|has|have|please|provide|enter|all|required|missing|invalid|valid|` +
		`empty|least|most|found|exists?|already|errors?|message|msg|status|code|success|false|true|null|fields?|path|value|body|string|number|validation|failed|bad|request|zq.*|.*zq\w{8})$`)
)

// GuessFrom takes each word of a refusal for a field that the route may want.
func (r *Route) GuessFrom(refusal string, place Place) {
	for _, name := range word.FindAllString(refusal, 40) {
		if !plainWords.MatchString(name) && len(r.Root(place).Children) < 40 {
			r.Root(place).Child(strings.ToLower(name[:1])+name[1:], FromRefusal)
		}
	}
}

// Refused takes hints from a refusal, and returns the fields that it names.
func (r *Route) Refused(refusal string) (named []*Field) {
	for _, field := range r.Fields() {
		mention := regexp.MustCompile(`(?i)\b` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(field.Key(), "s")), "_", ".?") + `s?\b`)
		at := mention.FindStringIndex(refusal)
		if at == nil {
			continue
		}
		named = append(named, field)
		// What the refusal quotes may be the very value that it refuses, so quotes are no choices.
		heard := Field{Path: field.Path}
		sentence := sentenceEnd.Split(refusal[at[1]:], 2)[0]
		heard.hear(strings.NewReplacer(`"`, "", "'", "", `\`, "", "expected one of", "one of").Replace(sentence))
		if heard.Kind != "" && field.Kind == "" && strings.Contains(sentence, " be ") {
			field.Kind = heard.Kind
		}
		for _, limit := range heard.Limits[:min(len(heard.Limits), 2)] {
			add(&field.Limits, limit)
		}
		for _, choice := range heard.Choices {
			add(&field.Choices, choice)
		}
	}
	return named
}
