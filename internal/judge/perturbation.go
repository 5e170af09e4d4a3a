package judge

import (
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
)

// ControlPass is an extra pass over one side, and the gate's own passes that it is held against.
type ControlPass struct {
	Kind   Control
	Plain  []*pass.Result
	Result *pass.Result
}

// addControls fills in Perturbed. What the hooks change is only listed, since the gate's own passes run without them.
// A page that our clock changes was not seen as a visitor sees it, and that rules out a PASS.
func addControls(report *Report, e comparison, o *Options, controls []*ControlPass) {
	perturbed, measured := []Field{}, true
	withhold := func(kind Control, why string) {
		r := reading{kind: DOM, target: "document", property: string(kind) + " control"}
		if !slices.ContainsFunc(report.Unobserved, func(f Field) bool { return f.Field == r.name() }) {
			report.Unobserved = append(report.Unobserved, Field{
				Field: r.name(), Kind: r.kind, Target: r.target, Property: r.property, Checkpoint: "the load", Checkpoints: []string{"the load"}, Note: why,
			})
		}
		if report.Verdict == Pass {
			report.Verdict = Incomplete
		}
	}
	for _, c := range controls {
		compare := c.compareClock
		if c.Kind == HooksControl {
			compare = c.compareHooks
		}
		fields, unread := compare(e, o)
		if unread != "" {
			measured = false
			withhold(c.Kind, "perturbation could not be measured: "+unread)
		}
		if c.Kind == ClockControl && len(fields) > 0 {
			advice := o.terms.Sprintf("clonegate's virtual clock or hooks froze, blanked or changed the page; gate it with %v", settings.Clock.Is("real"))
			if e.realClock {
				advice = "clonegate's hooks change the page even on the real clock; allow the perturbed fields if they do not matter"
			}
			withhold(c.Kind, advice)
		}
		for _, f := range fields {
			if f.Control = c.Kind; !slices.ContainsFunc(perturbed, func(other Field) bool { return other.Field == f.Field && other.Control == f.Control }) {
				perturbed = append(perturbed, f)
			}
		}
	}
	if measured || len(perturbed) > 0 {
		report.Perturbed = perturbed
	}
}

// compareHooks returns the fields in which the hooked pass matches none of the plain ones, or why it cannot tell.
func (c *ControlPass) compareHooks(e comparison, o *Options) (fields []Field, unread string) {
	e.live, e.replay, e.names = c.Plain, []*pass.Result{c.Result}, Both[string]{"plain", "hooked"}
	e.doubt, e.cutShort = "", ""
	e.review = func(_ int, r reading, verdict outcome) outcome {
		if verdict != unstable {
			return verdict
		}
		last := len(r.values) - 1
		if r.kind == Pixels || slices.ContainsFunc(r.values[:last], func(plain string) bool { return allAgree([]string{plain, r.values[last]}, r.agree) }) {
			return equal
		}
		return verdict
	}
	report := judge(e, o)
	// On the real clock no two passes agree on what moves, so matching none of them says nothing.
	if fields = report.Residual; !e.realClock {
		for _, f := range report.Unstable {
			f.Live, f.Side, f.Note = f.Passes.Live[0], "", "the plain passes disagree too, so this may be the page's own noise"
			fields = append(fields, f)
		}
	}
	if len(report.Unobserved) > 0 {
		unread = report.Unobserved[0].Note
	}
	return fields, unread
}

// LoadOf returns the waits with which every journey begins.
func LoadOf(actions []archive.Action) []archive.Action {
	if end := slices.IndexFunc(actions, func(a archive.Action) bool { return a.Do != explore.Wait || a.Scripted }); end >= 0 {
		return actions[:end]
	}
	return actions
}
