package judge

import (
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
)

const maxHandlersListed = 200

// measureCoverage fills in every dimension but stable_fields, which comes from the fields.
func measureCoverage(report *Report, e comparison, transcript archive.Transcript) {
	reach, moved := transcript.Reach, evidence.MotionOf(e.live[0].Checkpoints)
	c := &report.Coverage
	c.Scroll, c.MotionSettled = percent(reach.Scrolled, reach.Scrollable), percent(moved.Settled, moved.Moving)
	c.Interaction = percent(reach.Operated, reach.Controls)
	// Having found nothing is full coverage only if the search was made.
	unfinished := e.cutShort != ""
	if unfinished && reach.Scrollable == 0 {
		c.Scroll = 0
	}
	if !transcript.Interact || unfinished && reach.Controls == 0 {
		c.Interaction = 0
	}

	handlers, others := e.live[0].Handlers, slices.Concat(e.live[1:], e.replay)
	ranIn := make([]runs, len(others))
	for i, other := range others {
		ranIn[i] = runsOf(other)
	}
	ran := 0
	report.NotRun = []Handler{}
	for _, handler := range handlers {
		reason := "it ran on the reference only"
		if len(handler.RanIn) == 0 {
			reason = whyNotRun(handler, transcript)
		} else if !slices.ContainsFunc(ranIn, func(r runs) bool { return !r.has(handler) }) {
			ran++
			continue
		}
		if len(report.NotRun) < maxHandlersListed {
			report.NotRun = append(report.NotRun, Handler{Target: handler.Target, Type: handler.Type, Reason: reason})
		}
	}
	c.ListenerExecution = percent(ran, len(handlers))
}

// runs says which handlers ran in one pass: by key, and by type and action.
type runs struct {
	keys  map[string]bool
	steps map[string][]int
}

func runsOf(result *pass.Result) runs {
	r := runs{keys: map[string]bool{}, steps: map[string][]int{}}
	for _, handler := range result.Handlers {
		r.keys[handler.Key] = len(handler.RanIn) > 0
		r.steps[handler.Type] = append(r.steps[handler.Type], handler.RanIn...)
	}
	return r
}

// has finds the same code if the pass has it. In other code, the counterpart is a handler that heard the same event.
func (r runs) has(handler evidence.Handler) bool {
	if ran, sameCode := r.keys[handler.Key]; sameCode {
		return ran
	}
	return slices.ContainsFunc(handler.RanIn, func(step int) bool { return slices.Contains(r.steps[handler.Type], step) })
}

func whyNotRun(handler evidence.Handler, transcript archive.Transcript) string {
	sent := false
	for _, types := range explore.Triggers {
		sent = sent || slices.Contains(types, handler.Type)
	}
	declined := slices.IndexFunc(transcript.Refusals, func(r archive.Refusal) bool { return r.Control == handler.Target })
	switch {
	case !sent && handler.Type != "submit":
		return "nothing sent this event, and the driver does not"
	case !transcript.Interact:
		return "interaction was off"
	case declined >= 0:
		return "its control is flagged, and the sealed steps did not reach it: " + transcript.Refusals[declined].Rule
	}
	return "its element was hidden or out of reach, or the plan's bound came first"
}
