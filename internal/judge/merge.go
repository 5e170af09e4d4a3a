package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/pass"
)

// Merge makes one report of those on several journeys. A field that differs alike in several is listed once.
func Merge(reports []*Report, o *Options) *Report {
	all := &Report{Compare: o.Compare, Causes: []Cause{}, Journeys: []Journey{}, Timeline: []Moment{}}
	var verdicts []Verdict
	var unused [][]Allow
	for _, r := range reports {
		verdicts, unused = append(verdicts, r.Verdict), append(unused, r.UnusedAllows)
		if all.Sides.Live.Name == "" || r.Sides.Replay.Obstacle != "" && all.Sides.Replay.Obstacle == "" {
			all.Sides = r.Sides
		}
		all.BaselinePasses = Both[int]{max(all.BaselinePasses.Live, r.BaselinePasses.Live), max(all.BaselinePasses.Replay, r.BaselinePasses.Replay)}
		all.Compared, all.Omitted = all.Compared+r.Compared, all.Omitted+r.Omitted
		all.Journeys, all.Timeline = append(all.Journeys, r.Journeys...), append(all.Timeline, r.Timeline...)
		all.Network = Both[Traffic]{all.Network.Live.plus(r.Network.Live), all.Network.Replay.plus(r.Network.Replay)}
		all.Notes, all.SuggestedAllows = union(all.Notes, r.Notes, identical), union(all.SuggestedAllows, r.SuggestedAllows, Allow.same)
		all.SuggestedMasks = union(all.SuggestedMasks, r.SuggestedMasks, func(a, b Mask) bool { return a == b })
		if r.Perturbed != nil {
			all.Perturbed = r.Perturbed
		}
		all.exercised.add(r.exercised)
	}
	for list, of := range map[*[]Field]func(*Report) []Field{
		&all.Residual: func(r *Report) []Field { return r.Residual }, &all.Unstable: func(r *Report) []Field { return r.Unstable },
		&all.Unobserved: func(r *Report) []Field { return r.Unobserved }, &all.Allowed: func(r *Report) []Field { return r.Allowed },
	} {
		var omitted int
		*list, omitted = mergeFields(reports, of)
		all.Omitted += omitted
	}
	for _, entry := range o.allows {
		if !slices.ContainsFunc(unused, func(some []Allow) bool { return !slices.ContainsFunc(some, entry.same) }) {
			all.UnusedAllows = append(all.UnusedAllows, entry)
		}
	}
	all.Verdict = Worst(verdicts...)
	all.ofJourneys, all.minCoverage = all.Verdict, o.MinCoverage
	all.exercised.fill(all)
	all.requireCoverage(o)
	return all
}

func (a Allow) same(other Allow) bool {
	return a.Field == other.Field && a.Selector == other.Selector && slices.Equal(a.Kinds, other.Kinds)
}

func union[T any](list, more []T, same func(a, b T) bool) []T {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(known T) bool { return same(known, item) }) {
			list = append(list, item)
		}
	}
	return list
}

func (t Traffic) plus(other Traffic) Traffic {
	return Traffic{
		Requests: t.Requests + other.Requests, Origins: max(t.Origins, other.Origins), Failed: t.Failed + other.Failed, Unanswered: t.Unanswered + other.Unanswered,
		Held: t.Held + other.Held, NotCovered: union(append([]string{}, t.NotCovered...), other.NotCovered, identical),
	}
}

func mergeFields(reports []*Report, of func(*Report) []Field) (fields []Field, omitted int) {
	fields = []Field{}
	index, listed := map[string]int{}, map[Kind]int{}
	for _, r := range reports {
		for _, f := range of(r) {
			at, known := index[f.Field]
			switch {
			case known:
				fields[at].Checkpoints = slices.Concat(fields[at].Checkpoints, f.Checkpoints)
			case listed[f.Kind] == maxPerKind:
				omitted++
			default:
				index[f.Field], fields = len(fields), append(fields, f)
				listed[f.Kind]++
			}
		}
	}
	return fields, omitted
}

// nameJourney says in a report which journey it is about. A checkpoint of any but a tour's first is named with it.
func (r *Report) nameJourney(result *pass.Result) {
	journey := Journey{Name: cmp.Or(result.Name, pass.FirstJourney), Page: result.Page(), Steps: result.StepsInWords(), Verdict: r.Verdict}
	r.Journeys = []Journey{journey}
	prefix := strings.TrimPrefix(journey.Name+": ", pass.FirstJourney+": ")
	for i := range r.Timeline {
		r.Timeline[i].Journey, r.Timeline[i].Checkpoint = journey.Name, prefix+r.Timeline[i].Checkpoint
	}
	for _, list := range [][]Field{r.Residual, r.Unstable, r.Unobserved, r.Allowed, r.Perturbed} {
		for i := range list {
			f := &list[i]
			f.Journey, f.Step, f.Checkpoint = journey.Name, f.moment, prefix+f.Checkpoint
			if f.moment < len(result.Checkpoints) {
				f.Page = result.Local(result.Checkpoints[f.moment].URL)
			}
			f.Checkpoints = slices.Clone(f.Checkpoints)
			for k := range f.Checkpoints {
				f.Checkpoints[k] = prefix + f.Checkpoints[k]
			}
		}
	}
}

// Withhold rules out a PASS, for a reason that belongs to no checkpoint.
func (r *Report) Withhold(kind Kind, target, why string) {
	f := Field{Field: reading{kind: kind, target: target}.name(), Kind: kind, Target: target, Checkpoint: "the load", Checkpoints: []string{"the load"}, Note: why}
	r.Unobserved = union(r.Unobserved, []Field{f}, func(a, b Field) bool { return a.Field == b.Field })
	r.Verdict = Worst(r.Verdict, Incomplete)
	if len(r.Journeys) == 1 {
		r.Journeys[0].Verdict = r.Verdict
	}
}
