package record

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

const maxIncluded = 20

// array matches item by item where the array is the test's own, and as a listing where other tests' data is in it.
func (in *inference) array(at scenario.Ref, values []any) any {
	lists := make([][]any, len(values))
	length := len(values[0].([]any))
	for i, value := range values {
		if lists[i] = value.([]any); len(lists[i]) != length {
			length = -1
		}
	}
	if in.step.Counted && length > 0 {
		return scenario.Listing{Length: length}
	}
	pagesOthers := in.OtherData && in.step.Paged && length > 0 && in.holdsOthers(lists)
	if length >= 0 && !in.isShared(lists) && !pagesOthers {
		items := []any{}
		for i := range length {
			items = append(items, in.infer(at.Child(i), column(lists, i)))
		}
		return items
	}
	if stretch, ok := in.stretch(at, lists); ok && length > 0 {
		return stretch
	}
	ids := in.ownIDs()
	listing := scenario.Listing{Length: -1, IDs: ids, Every: in.filteredBy(lists)}
	// A page's length is sure only if the test itself made enough to fill it.
	if made := (&scenario.Scenario{Steps: in.earlier}).Writes(); length > 0 && (length <= made || made == 0 && !in.OtherData) {
		listing.Length = length
	}
	own, alwaysThere := make([][]any, len(lists)), lists[0]
	for i, list := range lists {
		own[i] = slices.DeleteFunc(slices.Clone(list), func(item any) bool { return !isOwn(item, in.runs[i], ids) })
		alwaysThere = subsequence(alwaysThere, list)
	}
	sameCount := !slices.ContainsFunc(own, func(items []any) bool { return len(items) != len(own[0]) })
	if sameCount && len(in.earlier) > 0 && (!in.step.Paged || in.seesAll(lists) || len(own[0]) > 0 && listing.Length < 0) {
		listing.Own = []any{}
		for i := range own[0] {
			listing.Own = append(listing.Own, in.infer(scenario.Ref{Path: at.Child(i).Path}, column(own, i)))
		}
	}
	for _, item := range alwaysThere[:min(len(alwaysThere), maxIncluded)] {
		if scenario.TypeOf(item) == "object" && !in.step.Paged && !in.OtherData && !isOwn(item, in.runs[0], ids) && !scenario.AnyTag.MatchString(scenario.Encode(item)) {
			listing.Includes = append(listing.Includes, in.infer(scenario.Ref{Path: at.Child(0).Path}, slices.Repeat([]any{item}, len(lists))))
		}
	}
	return listing
}

// seesAll reports whether a list that could be cut into pages grew freely in every run, so that none was cut.
func (in *inference) seesAll(lists [][]any) bool {
	lengths := map[int]bool{}
	for _, list := range lists {
		lengths[len(list)] = true
	}
	return len(lengths) == len(lists) && !slices.ContainsFunc(in.step.Query, func(member scenario.Member) bool { return scenario.TypeOf(member.Value) == "number" })
}

func column(lists [][]any, i int) []any {
	values := make([]any, len(lists))
	for run, list := range lists {
		values[run] = list[i]
	}
	return values
}

// isShared reports whether lists of one length still hold items that are neither the test's own nor always the same.
func (in *inference) isShared(lists [][]any) bool {
	if in.step.Writes() {
		return false
	}
	ids := in.ownIDs()
	for i := range lists[0] {
		items := column(lists, i)
		for run, item := range items {
			if !isOwn(item, in.runs[run], ids) && (scenario.AnyTag.MatchString(scenario.Encode(item)) || skeleton(item) != skeleton(items[0])) {
				return scenario.TypeOf(item) == "object" || scenario.AnyTag.MatchString(scenario.Encode(item))
			}
		}
	}
	return false
}

// skeleton spells an item without its times and random ids.
func skeleton(item any) string {
	var parts []string
	scenario.Walk(item, scenario.Ref{}, func(value any, at scenario.Ref) {
		switch text, isText := value.(string); {
		case isText && (isTimeLike(text) || uuid.MatchString(text)):
		case scenario.TypeOf(value) != "object" && scenario.TypeOf(value) != "array":
			parts = append(parts, at.Key(), scenario.Spell(value))
		}
	})
	return strings.Join(parts, "\x00")
}

func (in *inference) ownIDs() []any {
	var ids []any
	for _, step := range in.earlier {
		if step.ID != nil && step.Collection == in.step.Collection && step.Repeat == 0 && !carriesTag(in.runs[0].Responses[step].Body, in.runs[0]) {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

func carriesTag(item any, run *scenario.Run) bool {
	return strings.Contains(strings.ToLower(scenario.Encode(item)), run.Tag)
}

// isOwn must agree with the listing matcher in the tests' support code.
func isOwn(item any, run *scenario.Run, ids []any) bool {
	object, _ := item.(scenario.Object)
	return carriesTag(item, run) || slices.ContainsFunc(object, func(member scenario.Member) bool {
		return scenario.IsIdentity(member.Key) && slices.ContainsFunc(ids, func(id any) bool { return scenario.Equal(run.Resolve(id), member.Value) })
	})
}

// holdsOthers reports whether a list has records that the test did not make.
func (in *inference) holdsOthers(lists [][]any) bool {
	return slices.ContainsFunc(lists[0], func(item any) bool { return scenario.TypeOf(item) == "object" && !isOwn(item, in.runs[0], in.ownIDs()) })
}

// subsequence returns the items of a that b holds too, in the same order.
func subsequence(a, b []any) []any {
	var common []any
	for _, item := range a {
		if at := slices.IndexFunc(b, func(other any) bool { return scenario.Equal(item, other) }); at >= 0 {
			common, b = append(common, item), b[at+1:]
		}
	}
	return common
}

// stretch finds a page within the list that the step before it read.
func (in *inference) stretch(at scenario.Ref, lists [][]any) (scenario.Slice, bool) {
	if len(in.earlier) == 0 || in.earlier[len(in.earlier)-1].Route != in.step.Route {
		return scenario.Slice{}, false
	}
	whole := scenario.Ref{Step: in.earlier[len(in.earlier)-1], Path: at.Path}
	for from := range 10 {
		to := from + len(lists[0])
		if slices.EqualFunc(in.values(whole), lists, func(all any, page []any) bool {
			items, _ := all.([]any)
			return to <= len(items) && scenario.Equal(items[from:to], page)
		}) {
			return scenario.Slice{Of: whole, From: from, To: to}, true
		}
	}
	return scenario.Slice{}, false
}

// filteredBy returns the members of the query that every item repeats.
func (in *inference) filteredBy(lists [][]any) scenario.Object {
	var every scenario.Object
	items := slices.Concat(lists...)
	for _, asked := range in.step.Query {
		if len(items) == 0 {
			break
		}
		value, ok := scenario.At(items[0], asked.Key)
		if ok && scenario.Spell(value) == scenario.Spell(in.runs[0].Resolve(asked.Value)) && !slices.ContainsFunc(items, func(item any) bool {
			other, _ := scenario.At(item, asked.Key)
			return !scenario.Equal(other, value)
		}) {
			every = append(every, scenario.Member{Key: asked.Key, Value: value})
		}
	}
	return every
}
