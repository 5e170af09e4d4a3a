package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

// Facts are what Expect must know beside the recordings.
type Facts struct {
	// InSource reports whether the app's source holds a text, in any letter case.
	InSource func(string) bool
	// Withheld reports whether a text may not be written into a test: a secret, or a path of this machine.
	Withheld func(string) bool
	// Unpinned reports whether a route's behaviour was decided to be a bug.
	Unpinned func(route string) bool
	// OtherData is set when the tests will meet other records than the recordings did, so that none can be counted on.
	OtherData bool
	// Now is when the recordings were made.
	Now time.Time
}

// Expect fills in what each scenario expects, and says why for those whose status is not steady.
func Expect(scenarios []*scenario.Scenario, facts Facts) (unsteady map[*scenario.Scenario]string) {
	unsteady = map[*scenario.Scenario]string{}
	asserted := map[string]bool{}
	for _, s := range scenarios {
		if why := statusVaries(s); why != "" {
			unsteady[s] = why
			continue
		}
		s.Expected = map[*scenario.Step]scenario.Expectation{}
		for i, step := range s.Steps {
			if facts.Unpinned(step.Route) {
				continue
			}
			in := &inference{Facts: facts, runs: s.Runs, step: step, earlier: s.Steps[:i]}
			expected := scenario.Expectation{Status: s.Runs[0].Responses[step].Status}
			if !step.Setup && !step.Page {
				in.response(&expected, func(header string) bool {
					// A header that every answer of a route carries is asserted in its first visible test only.
					key := fmt.Sprint(step.Route, expected.Status, header)
					defer func() { asserted[key] = asserted[key] || step.Route == s.Route && !s.HeldOut }()
					return !asserted[key]
				})
			}
			s.Expected[step] = expected
		}
	}
	return unsteady
}

func statusVaries(s *scenario.Scenario) string {
	for _, step := range s.Steps {
		for _, run := range s.Runs {
			if first, other := s.Runs[0].Responses[step].Status, run.Responses[step].Status; first != other || other == 0 {
				return fmt.Sprintf("%s answered %d in one recording and %d in another", step.Route, first, other)
			}
		}
	}
	return ""
}

// ofTransport are the headers that the connection or the framework decides, unless the app's source names them.
var ofTransport = regexp.MustCompile(`^(etag|vary|x-powered-by|server|link|last-modified|accept-ranges|cache-control|x-nextjs-.*|x-middleware-.*)$`)

var neverAsserted = []string{"date", "connection", "keep-alive", "content-length", "transfer-encoding", "content-encoding"}

func (in *inference) response(expected *scenario.Expectation, isNew func(header string) bool) {
	top := scenario.Ref{Step: in.step}
	first := in.runs[0].Responses[in.step]
	// An error in HTML is the framework's own page, with a stack trace in it, and a redirect's body is its own too.
	html := first.Header("content-type") == "text/html"
	ofFramework := first.Status >= 400 && html && strings.Contains(strings.ToLower(scenario.Spell(first.Body)), "<!doctype") ||
		first.Status/100 == 3 && first.Header("content-type") != "application/json"
	if !ofFramework {
		expected.Body, expected.HasBody = in.infer(top.Child("body"), in.values(top.Child("body"))), true
	}
	headers, _ := scenario.At(first.Object, "headers")
	for _, header := range headers.(scenario.Object) {
		at := top.Child("headers").Child(header.Key)
		switch values := in.values(at); {
		case values == nil, slices.Contains(neverAsserted, header.Key), ofFramework && header.Key != "location":
		case ofTransport.MatchString(header.Key) && !in.InSource("'"+header.Key+"'") && !in.InSource(`"`+header.Key+`"`):
		default:
			if value := in.infer(at, values); header.Key == "content-type" || header.Key == "location" || !steady(values) || isNew(header.Key+scenario.Encode(values[0])) {
				expected.Headers = append(expected.Headers, scenario.Member{Key: header.Key, Value: value})
			}
		}
	}
	if cookies, ok := in.infer(top.Child("cookies"), in.values(top.Child("cookies"))).(scenario.Object); ok {
		expected.Cookies = cookies
	}
}

// inference finds the expectation for one step.
type inference struct {
	Facts
	runs    []*scenario.Run
	step    *scenario.Step
	earlier []*scenario.Step
	// settled are the parts of this response that have been inferred, and that others may refer to.
	settled []scenario.Ref
	// twin is an earlier sight of the object that is being inferred.
	twin *scenario.Ref
}

// values returns a part of a response in each run, or nil if any run lacks it.
func (in *inference) values(at scenario.Ref) []any {
	var values []any
	for _, run := range in.runs {
		value, ok := scenario.At(run.Responses[at.Step].Object, at.Path...)
		if !ok {
			return nil
		}
		values = append(values, value)
	}
	return values
}

func steady(values []any) bool {
	return !slices.ContainsFunc(values, func(value any) bool { return !scenario.Equal(value, values[0]) })
}

// holds reports whether an expression gives the value that was seen, in every run.
func (in *inference) holds(expression any, values []any) bool {
	for i, run := range in.runs {
		if !scenario.Equal(run.Resolve(expression), values[i]) {
			return false
		}
	}
	return true
}

// infer returns what matches the values that one place had, one in each run.
func (in *inference) infer(at scenario.Ref, values []any) any {
	kind := scenario.TypeOf(values[0])
	if slices.ContainsFunc(values, func(value any) bool { return scenario.TypeOf(value) != kind }) {
		return scenario.Any{}
	}
	switch kind {
	case "object":
		return in.object(at, values)
	case "array":
		return in.array(at, values)
	}
	if in.twin != nil && in.Unpinned(in.twin.Step.Route) && in.holds(in.twin.Child(at.Key()), values) {
		return in.twin.Child(at.Key()) // What a buggy route stored may change when it is fixed.
	}
	switch {
	case kind == "string":
		defer in.settle(at)
		return in.text(at, values)
	case in.OtherData && in.step.Paged && ofAllData.MatchString(at.Key()) && len(at.Path) <= 3 && steady(values) && !in.isolated():
		return scenario.Any{Type: kind}
	case steady(values) && (kind != "number" || !in.isRecentTime(values[0].(float64))):
		return values[0]
	case kind == "number":
		defer in.settle(at)
		return in.number(at, values)
	}
	return scenario.Any{Type: kind}
}

// isolated reports whether the request asks for the test's own data alone.
func (in *inference) isolated() bool {
	return carriesTag(in.runs[0].Resolve(in.step.Query), in.runs[0])
}

func (in *inference) settle(at scenario.Ref) {
	if at.Step != nil {
		in.settled = append(in.settled, at)
	}
}

func (in *inference) object(at scenario.Ref, values []any) any {
	outer := in.twin
	in.twin = in.findTwin(values)
	defer func() { in.twin = outer }()
	object, whole := scenario.Object{}, true
	for _, member := range values[0].(scenario.Object) {
		var members []any
		for _, value := range values {
			if found, ok := value.(scenario.Object).Get(member.Key); ok {
				members = append(members, found)
			}
			whole = whole && len(value.(scenario.Object)) == len(values[0].(scenario.Object))
		}
		if len(members) < len(values) {
			whole = false
			continue
		}
		object = append(object, scenario.Member{Key: member.Key, Value: in.infer(at.Child(member.Key), members)})
	}
	if !whole || len(object) == 0 && !steady(values) {
		return scenario.Some(object)
	}
	return object
}

// walkEarlier visits the bodies of the earlier steps, latest first, until visit returns true.
func (in *inference) walkEarlier(visit func(any, scenario.Ref) bool) {
	for _, step := range slices.Backward(in.earlier) {
		if step.Repeat > 0 {
			continue // Its responses live only inside its loop.
		}
		done, count := false, 0
		scenario.Walk(in.runs[0].Responses[step].Body, scenario.Ref{Step: step, Path: []any{"body"}}, func(value any, at scenario.Ref) {
			// A place in a list may hold something else in another run of the test.
			inList := !step.Writes() && slices.ContainsFunc(at.Path, func(key any) bool { _, ok := key.(int); return ok })
			if count++; !done && !inList && count < 5000 {
				done = visit(value, at)
			}
		})
		if done {
			return
		}
	}
}

// findTwin returns the latest earlier sight of the same thing: an object with the same id, or with the same tagged text.
func (in *inference) findTwin(values []any) (twin *scenario.Ref) {
	for _, member := range values[0].(scenario.Object) {
		text, _ := member.Value.(string)
		if !scenario.IsIdentity(member.Key) && !scenario.AnyTag.MatchString(text) {
			continue
		}
		ids := make([]any, len(values))
		for i, value := range values {
			ids[i], _ = scenario.At(value, member.Key)
		}
		in.walkEarlier(func(value any, at scenario.Ref) bool {
			// Counters of two collections can run in step.
			comparable := text != "" && len(text) > 8 || at.Step.Collection == in.step.Collection
			if scenario.TypeOf(value) == "object" && comparable && in.holds(at.Child(member.Key), ids) {
				twin = &at
			}
			return twin != nil
		})
		if twin != nil || scenario.IsIdentity(member.Key) {
			break
		}
	}
	return twin
}

// keptSince reports whether the twin's member must still be the same. A time of change may be equal by chance.
func (in *inference) keptSince(key string) bool {
	since := append(slices.Clone(in.earlier[slices.Index(in.earlier, in.twin.Step)+1:]), in.step)
	return strings.Contains(strings.ToLower(key), "creat") || !slices.ContainsFunc(since, func(step *scenario.Step) bool {
		return step.Writes() && step.Method != "DELETE" && step.ID == nil && in.runs[0].Responses[step].OK() || step.ID != nil && step == in.step
	})
}

var referenceKey = regexp.MustCompile(`(?i)ids?$|owner|author|user|by$|deleted|removed`)

// echo finds the earlier value that a varying one repeats.
func (in *inference) echo(at scenario.Ref, values []any) (found any) {
	key := at.Key()
	if in.twin != nil && in.holds(in.twin.Child(key), values) && (scenario.IsIdentity(key) || referenceKey.MatchString(key) || in.keptSince(key)) {
		return in.twin.Child(key)
	}
	text, isText := values[0].(string)
	if isText && len(text) > 5 && !isTimeLike(text) && !jwt.MatchString(text) {
		in.walkEarlier(func(_ any, earlier scenario.Ref) bool {
			if in.holds(earlier, values) {
				found = earlier
			}
			return found != nil
		})
		return found
	}
	if isOwn := scenario.IsIdentity(key) && len(at.Path) <= 3 && in.step.ID != nil; !referenceKey.MatchString(key) || isOwn {
		return nil
	}
	// Among ids that are equal in every run, the one whose collection the key names wins.
	for _, step := range in.earlier {
		if step.ID != nil && step.Repeat == 0 && in.holds(step.ID, values) && (found == nil || len(key) > 4 && strings.Contains(step.Collection, strings.ToLower(key[:4]))) {
			found = step.ID
		}
	}
	return found
}

func (in *inference) isRecentTime(number float64) bool {
	now := float64(in.Now.Unix())
	near := func(seconds float64) bool { return seconds > now-400*86400 && seconds < now+400*86400 }
	return (near(number) || near(number/1000) || number == float64(in.Now.Year())) && !in.InSource(scenario.Spell(number))
}

func (in *inference) number(at scenario.Ref, values []any) any {
	if found := in.echo(at, values); found != nil {
		return found
	}
	if scenario.IsIdentity(at.Key()) || in.isRecentTime(values[0].(float64)) || in.step.Writes() || at.Step == nil {
		return scenario.Any{Type: "number"}
	}
	for _, step := range in.earlier {
		before := scenario.Ref{Step: step, Path: at.Path}
		earlier := in.values(before)
		if step.Route != in.step.Route || earlier == nil || !countKey.MatchString(at.Key()) && steady(earlier) {
			continue
		}
		var differences []any
		for i, value := range earlier {
			if number, ok := value.(float64); ok && number == float64(int64(number)) && values[i].(float64) == float64(int64(values[i].(float64))) {
				differences = append(differences, values[i].(float64)-number)
			}
		}
		if len(differences) == len(values) && steady(differences) && !derivedKey.MatchString(at.Key()) {
			return scenario.Offset{Ref: before, By: differences[0].(float64)}
		}
	}
	if array, ok := in.countedArray(at, values); ok {
		return scenario.Length{Of: array}
	}
	return scenario.Any{Type: "number"}
}

var (
	countKey = regexp.MustCompile(`(?i)count|total|length|size|results`)
	// ofAllData names what a page tells of the whole list.
	ofAllData = regexp.MustCompile(`(?i)count|total|pages|last|next|more`)
	// derivedKey names numbers that may move by the same amount only by chance.
	derivedKey = regexp.MustCompile(`(?i)pages|last|time|av(era)?ge?|mean|max|min|rate|percent|memory`)
)

func (in *inference) countedArray(at scenario.Ref, values []any) (array scenario.Ref, found bool) {
	if in.step.Paged || !countKey.MatchString(at.Key()) {
		return array, false
	}
	scenario.Walk(in.runs[0].Responses[in.step].Body, scenario.Ref{Step: in.step, Path: []any{"body"}}, func(value any, candidate scenario.Ref) {
		if scenario.TypeOf(value) == "array" && !found && len(candidate.Path) <= 3 {
			array, found = candidate, slices.EqualFunc(in.values(candidate), values, func(items, count any) bool {
				list, ok := items.([]any)
				return ok && float64(len(list)) == count
			})
		}
	})
	return array, found
}
