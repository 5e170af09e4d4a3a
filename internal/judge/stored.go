package judge

import (
	"slices"
)

// Doubts name the fields of a journey in which a difference proves nothing, as its control passes showed when it was recorded.
type Doubts struct {
	// Unsteady fields varied on the reference itself, and Unreplayable ones are not given back by its stored responses.
	Unsteady     []string `json:"unsteady,omitempty"`
	Unreplayable []string `json:"unreplayable,omitempty"`
	// Disturbed is true if the reference loaded otherwise on the real clock.
	Disturbed bool `json:"disturbed,omitempty"`
}

// Doubts reads them from the report on a reference against its own replay.
func (r *Report) Doubts() (d Doubts) {
	for _, f := range r.Unstable {
		d.Unsteady = append(d.Unsteady, f.Field)
	}
	for _, f := range r.Residual {
		d.Unreplayable = append(d.Unreplayable, f.Field)
	}
	d.Disturbed = len(r.Perturbed) > 0
	slices.Sort(d.Unsteady)
	slices.Sort(d.Unreplayable)
	return d
}

// IsEmpty is true if there are none.
func (d Doubts) IsEmpty() bool { return d.Equal(Doubts{}) }

// Equal is true if both name the same fields.
func (d Doubts) Equal(other Doubts) bool {
	return slices.Equal(d.Unsteady, other.Unsteady) && slices.Equal(d.Unreplayable, other.Unreplayable) && d.Disturbed == other.Disturbed
}

// Expected is a difference from the reference that has been accepted. The copy must then have just that value.
type Expected struct {
	Step     int    `json:"step"`
	Kind     Kind   `json:"kind"`
	Target   string `json:"target"`
	Property string `json:"property,omitempty"`
	Was      string `json:"was"`
	Is       string `json:"is"`
}

func expectedOf(moment int, r reading) Expected {
	was, is := r.values[0], r.values[len(r.values)-1]
	// A reading of pixels has their extent, and a colour of each side.
	if r.kind == Pixels {
		was, is = r.values[1], r.values[0]+", "+is
	}
	return Expected{moment, r.kind, r.target, r.property, was, is}
}

// Differences lists each reading in which the sides differ, but for the fields in others.
func Differences(found Evidence, o *Options, others []Field) (all []Expected) {
	hasSecrets := found.hideSecrets(o)
	e := found.comparison(o)
	e.hasSecrets = hasSecrets
	e.review = func(moment int, r reading, verdict outcome) outcome {
		isOther := slices.ContainsFunc(others, func(f Field) bool { return f.Field == r.name() && f.Kind != Pixels })
		if verdict == residual && !isOther && !slices.Contains(all, expectedOf(moment, r)) {
			all = append(all, expectedOf(moment, r))
		}
		// The walk then goes as it will once they are expected.
		if verdict == residual {
			return equal
		}
		return verdict
	}
	judgeAll(e, o)
	return all
}

// withStored applies what a baseline knows of a journey to a reading.
func (l *ledger) withStored(r reading, verdict outcome) outcome {
	switch {
	case verdict != residual:
	case slices.Contains(l.expected, expectedOf(l.moment, r)):
		l.met[expectedOf(l.moment, r)] = true
		return equal
	case slices.Contains(l.doubts.Unsteady, r.name()):
		return unstable
	case slices.Contains(l.doubts.Unreplayable, r.name()):
		return unobserved
	}
	return verdict
}

// requireExpected fails a copy that has gone back on a difference which was accepted at this checkpoint.
func (l *ledger) requireExpected(passes int) {
	for _, want := range l.expected {
		r := reading{kind: want.Kind, target: want.Target, property: want.Property, note: "the first value has been accepted in place of the second"}
		if want.Step != l.moment || l.met[want] || want.Kind == Pixels || l.fields[residual][r.name()] != nil {
			continue
		}
		r.values = slices.Concat(slices.Repeat([]string{want.Is}, l.livePasses), slices.Repeat([]string{want.Was}, passes-l.livePasses))
		l.count(residual, 1)
		l.list(residual, r, "", nil)
	}
}

// Skipped is the report on a journey that was not taken, because all that it is served is unchanged.
func Skipped(journey Journey) *Report {
	journey.Verdict, journey.Skipped = Pass, true
	return &Report{Verdict: Pass, Journeys: []Journey{journey}}
}

// WithoutScreenshots frees the pictures of a report that nobody will look at, and returns it.
func (r *Report) WithoutScreenshots() *Report {
	if r == nil {
		return nil
	}
	for i := range r.Timeline {
		r.Timeline[i].Screenshots = Both[[]byte]{}
	}
	return r
}

// OtherShards is the target of the field that keeps one shard's report from a PASS.
const OtherShards = "the journeys of the other shards"
