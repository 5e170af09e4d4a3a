// Package judge gives the verdict on what passes have observed. It touches no browser.
package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Comparison says what is compared.
type Comparison = settings.Comparison

// The comparisons.
const (
	Strict    Comparison = "strict"
	Behaviour Comparison = "behaviour"
	Visible   Comparison = "visible"
)

// Tolerance says how far apart two readings may be and still agree.
type Tolerance = settings.Tolerance

// Options are a command's settings, and the terms in which its user knows them.
type Options struct {
	settings.Values
	allows  []Allow
	terms   wording.Terms
	command settings.Command
}

// Gather applies and checks a command's options.
func Gather(command settings.Command, terms wording.Terms, all ...settings.Option) (*Options, error) {
	values, err := settings.Gather(command, all...)
	o := &Options{Values: *values, terms: terms, command: command}
	for _, entry := range values.Allows {
		o.allows = append(o.allows, entry.(Allow))
	}
	return o, err
}

// Evidence is what the passes of one journey observed.
type Evidence struct {
	Live, Replay []*pass.Result
	Setup        *pass.Setup
	// Archives are those that the sides were replayed from.
	Archives Both[*archive.Archive]
	// Transcript describes the journey.
	Transcript archive.Transcript
	Controls   []*ControlPass
	// Doubts and Expected are what a baseline knows of the journey.
	Doubts   Doubts
	Expected []Expected
	// Variables are what earlier passes have shown. They count unless the reference has several live passes.
	Variables Variables
}

// Passes gives the verdict on one journey. It refuses an allow entry that would cover the whole page.
func Passes(found Evidence, o *Options) (*Report, error) { return found.judge(o, nil) }

func (found Evidence) judge(o *Options, summary *summariser) (*Report, error) {
	hasSecrets := found.hideSecrets(o)
	e := found.comparison(o)
	e.hasSecrets, e.summary = hasSecrets, summary
	if err := refuseWholesale(o.allows, e, o.Compare); err != nil {
		return nil, err
	}
	report := judge(e, o)
	if report.Verdict == Incomplete && len(report.Unstable) > 0 {
		var settles bool
		report.SuggestedAllows, settles = suggestAllows(e, o, report.Unstable)
		if !settles {
			report.Notes = append(report.Notes, "no few narrow allow entries were found that settle every unstable field; select what varies yourself, or steady it on the server")
		}
	}
	if len(found.Controls) > 0 {
		addControls(report, e, o, found.Controls)
	}
	stable := report.exercised.stable
	report.exercised = exerciseOf(e, found.Transcript)
	report.exercised.stable = stable
	report.nameJourney(found.Live[0])
	if found.Doubts.Disturbed {
		report.Withhold(DOM, "document", o.terms.Sprintf("clonegate's virtual clock or hooks changed the page that was recorded; hold it to its original with %v and %v", wording.Command("clonegate gate"), settings.Clock.Is("real")))
	}
	report.Sides = Both[Side]{sideOf(e.names.Live, e.live), sideOf(e.names.Replay, e.replay)}
	report.noteDevServers(found.Live[0], found.Replay[0])
	report.variables = found.Variables
	found.adviseOnServer(report, o)
	found.addNotes(report, o)
	return report, nil
}

// hideSecrets puts copies of the passes in their place, with a stand-in for each secret that any of them met, and a name for each made-up value.
func (found *Evidence) hideSecrets(o *Options) (met bool) {
	all := slices.Concat(found.Live, found.Replay)
	for _, control := range found.Controls {
		all = append(all, control.Result)
	}
	hidden, secrets := pass.WithoutSecrets(found.Setup.Rules, all...)
	found.nameVariables(hidden, o)
	in := func(results ...*pass.Result) (copies []*pass.Result) {
		for _, result := range results {
			copies = append(copies, hidden[slices.Index(all, result)])
		}
		return copies
	}
	found.Live, found.Replay, found.Controls = in(found.Live...), in(found.Replay...), slices.Clone(found.Controls)
	for i, control := range found.Controls {
		found.Controls[i] = &ControlPass{Kind: control.Kind, Plain: in(control.Plain...), Result: in(control.Result)[0]}
	}
	return !secrets.Empty()
}

func (found Evidence) comparison(o *Options) comparison {
	e := comparison{
		live: found.Live, replay: found.Replay, names: Both[string]{"reference", "copy"}, rules: found.Setup.Rules,
		cutShort: found.whyCutShort(o), realClock: found.Setup.RealClock, doubts: found.Doubts, expected: found.Expected,
	}
	live, replay := found.Archives.Live, found.Archives.Replay
	if live == nil && replay != nil {
		e.names = Both[string]{"live", "replay"}
	}
	for _, a := range []*archive.Archive{live, replay} {
		if a != nil {
			e.lost = append(e.lost, a.Termination.Lost...)
		}
	}
	if live != nil && replay != nil {
		a, b := live.Environment.Replay, replay.Environment.Replay
		if a.Epoch != b.Epoch || a.Seed != b.Seed {
			e.doubt = o.terms.Sprintf("the archives have different epochs or seeds, which could cause this; capture the second with %v", settings.Like.Is(live.Dir))
		}
	}
	return e
}

// whyCutShort is empty if the journey went to its end.
func (found Evidence) whyCutShort(o *Options) string {
	terminations := []archive.Termination{found.Live[0].Termination(found.Setup.Budgets)}
	for _, a := range []*archive.Archive{found.Archives.Live, found.Archives.Replay} {
		if a != nil {
			terminations = append(terminations, a.Termination)
		}
	}
	for _, termination := range terminations {
		if budget, cut := strings.CutPrefix(termination.Reason, "budget-"); cut {
			return o.terms.Sprintf("the %s budget ran out before the drive ended; raise %v", budget, settings.Budget(budget))
		}
	}
	if stopped := found.Live[0].Stopped; stopped != nil {
		return o.terms.Text(stopped)
	}
	return found.Transcript.Reach.Unexplored
}

func (found Evidence) addNotes(report *Report, o *Options) {
	for _, a := range []*archive.Archive{found.Archives.Live, found.Archives.Replay} {
		if a != nil {
			noteRedaction(report, a, o.terms)
			report.Notes = append(report.Notes, found.Live[0].BrowserNotes(a)...)
		}
	}
	if t := o.Tolerance; t != (Tolerance{}) {
		report.Notes = append(report.Notes, fmt.Sprintf("small differences were tolerated: layoutPx %v, channel %d, pixels %d", t.LayoutPx, t.Channel, t.Pixels))
	}
	if found.Setup.RealClock {
		report.Notes = append(report.Notes, "on the real clock, the paths of scripted motion and text between checkpoints are not compared")
	}
	if found.Live[0].SlowedWebGL {
		report.Notes = append(report.Notes, "a WebGL loop was too costly to draw in software at 60 frames a second, and got one every 384 ms on both sides; "+
			"what it does only after many frames was not seen")
	}
	if o.Passes == 1 && o.command == settings.Gate {
		report.Notes = append(report.Notes, "with one pass a side, noise cannot be told from a difference")
	}
	if waiting := report.Network.Live.Unanswered; waiting > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("%d of the reference's requests never got an answer, so what they lead to was not seen", waiting))
	}
}
