package judge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
)

const maxHandlersListed, maxCodeListed = 200, 20

// coverageOf starts the target of the field for a figure that is too low.
const coverageOf = "coverage of "

// exercise counts what some journeys have exercised.
type exercise struct {
	reach archive.Reach
	// unfinished is true if a journey was cut short, so that to have found nothing means nothing.
	unfinished, interacted  bool
	settled, moving, stable int
	// handlers has the reason why each did not run on both sides, which is empty if it did.
	handlers map[string]Handler
	code     *source.Coverage
	// secrets may stand in the lines of code that a report quotes.
	secrets []*redact.Secrets
}

func exerciseOf(e comparison, transcript archive.Transcript) exercise {
	moved := evidence.MotionOf(e.live[0].Checkpoints)
	x := exercise{
		reach: transcript.Reach, unfinished: e.cutShort != "", interacted: transcript.Interact, settled: moved.Settled, moving: moved.Moving,
		handlers: map[string]Handler{}, code: cmp.Or(e.replay[0].Coverage, e.live[0].Coverage), secrets: []*redact.Secrets{e.live[0].Secrets},
	}
	var others []runs
	for _, other := range slices.Concat(e.live[1:], e.replay) {
		others = append(others, runsOf(other))
	}
	for _, handler := range e.live[0].Handlers {
		reason := ""
		if len(handler.RanIn) == 0 {
			reason = whyNotRun(handler, transcript)
		} else if slices.ContainsFunc(others, func(r runs) bool { return !r.has(handler) }) {
			reason = "it ran on the reference only"
		}
		x.handlers[handler.Key] = Handler{Target: handler.Target, Type: handler.Type, Reason: reason}
	}
	return x
}

// add takes in another journey. Each counts the controls of those before it too.
func (x *exercise) add(other exercise) {
	r := &x.reach
	r.Scrolled, r.Scrollable = r.Scrolled+other.reach.Scrolled, r.Scrollable+other.reach.Scrollable
	r.Controls, r.Operated = max(r.Controls, other.reach.Controls), max(r.Operated, other.reach.Operated)
	x.unfinished, x.interacted = x.unfinished || other.unfinished, x.interacted || other.interacted
	x.settled, x.moving, x.stable = x.settled+other.settled, x.moving+other.moving, x.stable+other.stable
	if x.handlers == nil {
		x.handlers, x.code = map[string]Handler{}, &source.Coverage{}
	}
	for key, handler := range other.handlers {
		if _, known := x.handlers[key]; !known || handler.Reason == "" {
			x.handlers[key] = handler
		}
	}
	x.secrets = append(x.secrets, other.secrets...)
	if other.code != nil {
		x.code.Merge(other.code)
	}
}

func (x *exercise) withoutSecrets(code string) string {
	for _, secrets := range x.secrets {
		code = secrets.Replace(code)
	}
	return code
}

// fill gives a report its coverage. A figure with nothing to count is 0, and is named in NothingFound.
func (x *exercise) fill(report *Report) {
	x.fillWith(report, cmp.Or(x.code, &source.Coverage{}).Measure)
}

func (x *exercise) fillWith(report *Report, measureCode func(limit int) (ran, all int, largest []Code)) {
	report.NothingFound, report.NotRun = []string{}, []Handler{}
	share := func(name string, part, whole int) int {
		if whole == 0 {
			report.NothingFound = append(report.NothingFound, name)
		}
		return percent(part, whole)
	}
	handlersRun, codeThatRan := 0, map[string]bool{}
	for key, handler := range x.handlers {
		codeThatRan[codeOf(key)] = codeThatRan[codeOf(key)] || handler.Reason == ""
	}
	for _, key := range slices.Sorted(maps.Keys(x.handlers)) {
		if handler := x.handlers[key]; handler.Reason == "" {
			handlersRun++
		} else if len(report.NotRun) < maxHandlersListed {
			if handler.Reason == notReached && codeThatRan[codeOf(key)] {
				handler.Reason = "the same code ran for another element"
			}
			report.NotRun = append(report.NotRun, handler)
		}
	}
	codeRun, code, unrun := measureCode(maxCodeListed)
	for i := range unrun {
		unrun[i].Excerpt = x.withoutSecrets(unrun[i].Excerpt)
	}
	report.CodeNotRun = append([]Code{}, unrun...)
	c := &report.Coverage
	c.Code, c.MotionSettled = share("code", codeRun, code), share("motion_settled", x.settled, x.moving)
	c.StableFields, c.ListenerExecution = percent(x.stable, report.Compared), share("listener_execution", handlersRun, len(x.handlers))
	if x.interacted {
		c.Interaction = share("interaction", x.reach.Operated, x.reach.Controls)
	}
	c.Scroll = percent(x.reach.Scrolled, x.reach.Scrollable)
	// A page that does not scroll was seen whole.
	if x.reach.Scrollable == 0 && !x.unfinished {
		c.Scroll = 100
	}
}

// Figure is one dimension of coverage.
type Figure struct {
	Name    string
	Percent int
}

// Figures lists the dimensions by their names in JSON, code first.
func (c Coverage) Figures() []Figure {
	figures := []int{c.Code, c.Scroll, c.MotionSettled, c.StableFields, c.Interaction, c.ListenerExecution}
	all := make([]Figure, len(figures))
	for i, name := range settings.CoverageNames {
		all[i] = Figure{name, figures[i]}
	}
	return all
}

func (r *Report) requireCoverage(o *Options) {
	for _, figure := range r.Coverage.Figures() {
		least := o.MinCoverage[figure.Name]
		if figure.Percent >= least {
			continue
		}
		found := fmt.Sprintf("it is %d%%", figure.Percent)
		if slices.Contains(r.NothingFound, figure.Name) {
			found = "nothing was found to cover"
		}
		r.Withhold(Interaction, coverageOf+figure.Name, o.terms.Sprintf("%s, and %v asks for %d%%; add steps that reach the rest, or ask for less", found, settings.MinCoverage, least))
	}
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
	return notReached
}

const notReached = "its element was hidden or out of reach, or the steps ran out first"

// codeOf leaves out the number that tells the closures of one function apart.
func codeOf(handlerKey string) string { return strings.TrimRight(handlerKey, "0123456789") }
