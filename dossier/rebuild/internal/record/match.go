package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/evidence/variables"
)

// Mismatch is the first part of a run that is not as the recordings lead one to expect.
type Mismatch struct {
	Run              *scenario.Run
	Step             *scenario.Step
	Field, Want, Got string
}

// matcher must agree with the tests that package suite writes.
type matcher struct {
	run   *scenario.Run
	step  *scenario.Step
	found *Mismatch
	// madeUp are the places whose text the server makes up.
	madeUp []scenario.Ref
}

// Match holds a run to what its scenario expects. lacks finds a text that a page should show and does not.
func Match(s *scenario.Scenario, run *scenario.Run, lacks func(*scenario.PageText, string) string) *Mismatch {
	m := &matcher{run: run}
	for _, m.step = range s.Steps {
		expected, response, top := s.Expected[m.step], run.Responses[m.step], scenario.Ref{Step: m.step}
		if expected.Status != 0 && response.Status != expected.Status {
			m.fail(top.Child("status"), float64(expected.Status), float64(response.Status))
		}
		m.value(top.Child("headers"), scenario.Some(expected.Headers), run.Resolve(top.Child("headers")))
		m.value(top.Child("cookies"), scenario.Some(expected.Cookies), run.Resolve(top.Child("cookies")))
		if expected.HasBody {
			m.value(top.Child("body"), expected.Body, response.Body)
		}
		if text := lacks(expected.Page, scenario.Spell(response.Body)); text != "" {
			m.fail(top.Child("text"), text, absent{})
		}
		if m.found != nil {
			return m.found
		}
	}
	m.repeats(s.Runs)
	return m.found
}

// repeats checks that a made-up value comes again wherever the recordings have theirs again.
func (m *matcher) repeats(recordings []*scenario.Run) {
	texts := func(run *scenario.Run) (all []string) {
		for _, at := range m.madeUp {
			all = append(all, scenario.Spell(run.Resolve(at)))
		}
		return all
	}
	var runs [][]string
	for _, run := range recordings {
		runs = append(runs, texts(run))
	}
	got := texts(m.run)
	for _, mismatch := range variables.Check(variables.Learn(runs...), got) {
		// Two tokens that are signed within a second are the same.
		if m.step = m.madeUp[mismatch.Place].Step; mismatch.Repeats >= 0 && !jwt.MatchString(got[mismatch.Place]) {
			m.fail(m.madeUp[mismatch.Place], got[mismatch.Repeats], got[mismatch.Place])
		}
	}
}

type absent struct{}

func (m *matcher) fail(at scenario.Ref, want, got any) {
	if m.found != nil {
		return
	}
	field := ""
	for _, step := range at.Path {
		if key, ok := step.(string); ok {
			field += "." + key
		} else {
			field += "[]"
		}
	}
	spell := func(value any) string {
		switch value.(type) {
		case absent:
			return "nothing"
		case scenario.Any, scenario.Format, scenario.Listing:
			return "like " + strings.Trim(fmt.Sprint(value), "{ }")
		}
		text := []rune(scenario.Encode(value))
		return string(text[:min(len(text), 300)])
	}
	m.found = &Mismatch{m.run, m.step, field[1:], spell(want), spell(got)}
}

var formats = map[string]*regexp.Regexp{"uuid": uuid, "time": isoTime, "jwt": jwt}

func (m *matcher) value(at scenario.Ref, expected, got any) {
	fits := true
	switch want := m.run.Resolve(expected).(type) {
	case scenario.Object:
		m.members(at, want, got, true)
	case scenario.Some:
		m.members(at, scenario.Object(want), got, false)
	case []any:
		items, isList := got.([]any)
		fits = isList && len(items) == len(want)
		for i := 0; fits && i < len(items); i++ {
			m.value(at.Child(i), want[i], items[i])
		}
	case scenario.Listing:
		m.listing(at, want, got)
	case scenario.Any:
		fits = want.Type == "" || want.Type == scenario.TypeOf(got)
	case scenario.Format:
		pattern := formats[want.Name]
		if pattern == nil {
			pattern = regexp.MustCompile(want.Pattern)
		}
		text, isText := got.(string)
		if fits = isText && pattern.MatchString(text); at.Step != nil {
			m.madeUp = append(m.madeUp, at)
		}
	case scenario.Token:
		if minutes := lifetime(scenario.Spell(got)); minutes != want.Minutes {
			m.fail(at.Child("minutes of validity"), float64(want.Minutes), float64(minutes))
		}
	case scenario.Offset:
		before, _ := m.run.Resolve(want.Ref).(float64)
		m.value(at, before+want.By, got)
	case scenario.Length:
		items, _ := m.run.Resolve(want.Of).([]any)
		m.value(at, float64(len(items)), got)
	case scenario.Slice:
		items, _ := m.run.Resolve(want.Of).([]any)
		m.value(at, items[min(want.From, len(items)):min(want.To, len(items))], got)
	default:
		fits = scenario.Equal(want, got)
	}
	if !fits {
		m.fail(at, m.run.Resolve(expected), got)
	}
}

func (m *matcher) members(at scenario.Ref, want scenario.Object, got any, only bool) {
	object, isObject := got.(scenario.Object)
	if !isObject {
		m.fail(at, scenario.Any{Type: "object"}, got)
	}
	for _, member := range want {
		if value, has := object.Get(member.Key); has {
			m.value(at.Child(member.Key), member.Value, value)
		} else {
			m.fail(at.Child(member.Key), m.run.Resolve(member.Value), absent{})
		}
	}
	for _, member := range object {
		if _, has := want.Get(member.Key); only && !has {
			m.fail(at.Child(member.Key), absent{}, member.Value)
		}
	}
}

func (m *matcher) listing(at scenario.Ref, want scenario.Listing, got any) {
	items, isList := got.([]any)
	if !isList {
		m.fail(at, scenario.Any{Type: "array"}, got)
	}
	if want.Length >= 0 {
		m.value(at.Child("length"), float64(want.Length), float64(len(items)))
	}
	for _, item := range items {
		if len(want.Every) > 0 {
			m.members(at.Child(0), want.Every, item, false)
		}
	}
	if want.Own != nil {
		own := slices.DeleteFunc(slices.Clone(items), func(item any) bool { return !isOwn(item, m.run, want.IDs) })
		m.value(scenario.Ref{Path: at.Child("count of the sequence's own items").Path}, float64(len(want.Own)), float64(len(own)))
		m.value(scenario.Ref{Path: at.Path}, want.Own, own)
	}
	for _, wanted := range want.Includes {
		if !slices.ContainsFunc(items, func(item any) bool {
			trial := &matcher{run: m.run}
			trial.value(scenario.Ref{Path: at.Path}, wanted, item)
			return trial.found == nil
		}) {
			m.fail(at.Child(0), wanted, absent{})
		}
	}
}
