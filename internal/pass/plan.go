package pass

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/traffic"
)

const (
	maxNestedScrollers = 12
	maxNestedSteps     = 24
)

// Intent is what a planning pass sets out to do after the load and the sweep.
type Intent struct {
	// Steps are the user's own, and come before the sweep.
	Steps    []archive.Action
	Interact bool
}

// Planner takes steps as they are decided on, and adds each to the journey once it has been carried out and read.
type Planner struct {
	run      *drive.Run
	finder   *drive.Finder
	journey  *drive.Journey
	proxy    *traffic.Proxy
	code     *servedCode
	settings archive.Settings
	// quiet leaves it to the plan to report progress.
	quiet, realClock bool

	// status is that of the document that the load ended on.
	status int
	// signedIn is true if the load had a sign-in, whose own request is not the page's.
	signedIn bool
	last     archive.Action
	outcome  drive.Outcome
	reach    archive.Reach
	// exchanges are those of the last step, or of the load with its waits. seen counts all so far.
	exchanges []traffic.Record
	seen      int
}

// Take carries out a step, which gets its number here.
func (p *Planner) Take(ctx context.Context, action archive.Action) (err error) {
	action.N, action.Declined, action.DeclinedAt = p.last.N+1, "", 0
	if !p.quiet {
		progress.Report(ctx, "driving the page: step %d, %s", action.N, explore.Describe(action))
	}
	p.outcome, err = p.run.Take(ctx, action)
	if objection := p.outcome.Objection; objection != nil {
		action.Declined, action.DeclinedAt = objection.Rule, p.outcome.Checks
	}
	if err != nil {
		return err
	}
	p.last = action
	p.journey.Add(action)
	p.noteExchanges()
	return nil
}

func (p *Planner) noteExchanges() {
	all := p.proxy.Traffic()
	p.exchanges, p.seen = all[min(p.seen, len(all)):], len(all)
}

func (p *Planner) takeAll(ctx context.Context, steps []archive.Action) error {
	for _, step := range steps {
		if err := p.Take(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (p *Planner) takeScripted(ctx context.Context, steps []archive.Action) error {
	for _, step := range steps {
		step.Scripted, step.WaitMs = true, cmp.Or(step.WaitMs, explore.ActionMs)
		if err := p.Take(ctx, step); err != nil {
			return err
		}
		if outcome := p.outcome.Text; outcome != evidence.Performed {
			return fmt.Errorf("the scripted step %q could not be done on the reference: %s; correct its selector, or put a wait before it", explore.Describe(step), outcome)
		}
	}
	return nil
}

// Hints are what the code that has been served says that a visitor might do.
func (p *Planner) Hints() source.Hints { return source.HintsIn(p.code.files) }

// Requests lists what the page's script asked for during the last step.
func (p *Planner) Requests() []string { return p.dataRequests(p.exchanges) }

func (p *Planner) dataRequests(records []traffic.Record) (requests []string) {
	for _, record := range records {
		signsIn := p.signedIn && record.Step == 0 && explore.Writes(record.Method)
		if explore.Affects("", "", record.Method, record.URL, record.Resource) && record.Outcome == archive.Answered && !signsIn {
			requests = append(requests, record.Method+" "+local(p.code.origin, record.URL))
		}
	}
	return requests
}

// within returns an address without its origin if that is the app's, and otherwise "".
func (p *Planner) within(address string) string {
	if path := local(p.code.origin, address); strings.HasPrefix(path, "/") {
		return path
	}
	return ""
}

func (p *Planner) wrote() bool {
	return p.last.On != nil && slices.ContainsFunc(p.exchanges, func(r traffic.Record) bool { return explore.Writes(r.Method) && !r.Repeat })
}

// asks is true if a step raised a dialog that has two answers.
func asks(checkpoint evidence.Checkpoint) bool {
	return slices.ContainsFunc(checkpoint.Dialogs, func(dialog string) bool {
		return strings.HasPrefix(dialog, "confirm") || strings.HasPrefix(dialog, "prompt")
	})
}

// interact operates controls until the interaction has nothing left to do here. taken hears of each step.
func (p *Planner) interact(ctx context.Context, interaction *explore.Interaction, taken func(archive.Action) error) error {
	before, done := p.last.N, map[string]bool{}
	defer func() {
		p.reach.Controls, p.reach.Operated = interaction.Controls()
		for _, performed := range done {
			if !performed {
				p.reach.Operated = max(0, p.reach.Operated-1)
			}
		}
	}()
	for sealed := false; p.last.N == before || !p.leftPage(); {
		candidates, err := p.finder.Controls(ctx)
		if err != nil {
			return err
		}
		p.noteRefusals(candidates)
		step := interaction.Next(candidates)
		if step == nil {
			break
		}
		action := step.Action()
		action.Sealed = step.Seal(false)
		if action.On, err = p.finder.Describe(ctx, step.On.Frame, step.On.ID); err != nil {
			return err
		} else if action.On == nil {
			continue
		}
		if action.Sealed != "" && !sealed && p.last.N > before {
			// What the ordinary steps have set off may still ask the server.
			if err := p.Take(ctx, archive.Action{Do: explore.Wait, WaitMs: explore.RestMs}); err != nil {
				return err
			}
		}
		sealed = sealed || action.Sealed != ""
		if err := p.Take(ctx, action); err != nil {
			return err
		}
		if err := taken(p.last); err != nil {
			return err
		}
		if p.outcome.Objection != nil {
			interaction.Decline(p.outcome.Objection.Rule)
		} else if asks(p.run.Checkpoints[len(p.run.Checkpoints)-1]) {
			interaction.Asked()
		}
		control := fmt.Sprint(step.On.Frame, " ", step.On.ID)
		done[control] = done[control] || p.outcome.Text == evidence.Performed
	}
	if p.last.N == before {
		return nil
	}
	return p.leave(ctx)
}

// leftPage is true if the last step has brought up another document. Where a form leads is seen, and not operated.
func (p *Planner) leftPage() bool {
	now, _, _ := strings.Cut(p.run.Checkpoints[len(p.run.Checkpoints)-1].URL, "#")
	return slices.ContainsFunc(p.exchanges, func(r traffic.Record) bool { return r.Resource == "document" && r.URL == now })
}

// noteRefusals lists each flagged control, whether or not its turn comes.
func (p *Planner) noteRefusals(candidates []explore.Candidate) {
	for _, c := range candidates {
		objection := explore.Refuse(explore.Click, "", c.Facts)
		if c.TakesText() {
			objection = explore.Refuse(explore.Key, "Enter", c.Facts)
		}
		if objection != nil && !c.IsPage {
			p.run.Refuse(p.last.N, c.Label, *objection)
		}
	}
}

// leave takes the pointer away, so that what it last touched hears of that too, and waits for what is still to come.
func (p *Planner) leave(ctx context.Context) error {
	if err := p.Take(ctx, archive.Action{Do: explore.Leave, WaitMs: explore.RestMs}); err != nil {
		return err
	}
	now, err := p.finder.Glance(ctx)
	if err != nil || now.Timers.Drawing || p.realClock && now.Timers.NextMs == 0 {
		return err
	}
	return p.Take(ctx, explore.LastWait)
}
