package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/facts"
	"github.com/clonegate/clonegate/internal/evidence/view"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
)

// comparison is everything that a verdict rests on. Nothing from here on touches a browser.
type comparison struct {
	live, replay []*pass.Result
	names        Both[string]
	rules        redact.Rules
	// doubt is why a difference proves nothing, and cutShort why the drive was not finished.
	doubt, cutShort string
	// lost are the requests that the archives say clonegate made fail.
	lost      []string
	realClock bool
	review    review
	// hasSecrets is true if any pass met one.
	hasSecrets bool
	summary    *summariser
	doubts     Doubts
	expected   []Expected
}

func (e comparison) passName(i int) string {
	if i < len(e.live) {
		return fmt.Sprintf("%s pass %d", e.names.Live, i+1)
	}
	return fmt.Sprintf("%s pass %d", e.names.Replay, i-len(e.live)+1)
}

// judgeAll goes through every checkpoint of the journey, and fills in a report's fields and verdict.
func judgeAll(e comparison, o *Options) *Report {
	viewer, lookAlikes := newViewer(o.Compare, o.allows), map[string]bool{}
	report := judgeOnce(e, o, viewer, lookAlikes)
	// What differed out of sight may have been shown to look the same further on.
	if len(lookAlikes) > 0 && report.Verdict != Pass {
		return judgeOnce(e, o, viewer, lookAlikes)
	}
	return report
}

func judgeOnce(e comparison, o *Options, viewer *view.Viewer, lookAlikes map[string]bool) *Report {
	results := slices.Concat(e.live, e.replay)
	l := &ledger{terms: o.terms, livePasses: len(e.live), doubt: e.doubt, review: e.review, hider: redact.Rules{Salt: redact.NewSalt()}}
	l.allows, l.lookAlikes = newAllowances(o.allows), lookAlikes
	l.doubts, l.expected, l.met = e.doubts, e.expected, map[Expected]bool{}
	if e.summary != nil {
		l.summary, l.hider = e.summary, e.rules
	}
	sites := make([]view.Site, len(results))
	l.judgeLandings(e)
	local, addresses := make([]localiser, len(results)), make([]func(string) string, len(results))
	sides := facts.Sides{ReferencePasses: l.livePasses}
	for i, result := range results {
		sides.Pages = append(sides.Pages, result.Address)
		local[i] = newLocaliser(e.rules, result.Address, results[0].Address)
		addresses[i], sites[i] = local[i].address, e.siteOf(result)
	}
	steps := len(results[0].Actions)
	requests := gatherRequests(results, local, steps, o.Compare)
	requestKeys := keysByStep(requests)
	var pictures map[string][]string
	if o.Compare == Strict {
		pictures = latePictures(results[0], sites)
	}

	report := &Report{Compare: o.Compare, Timeline: []Moment{}}
	for step := 0; step <= steps; step++ {
		checkpoints, why := e.checkpointsAt(results, step)
		moment := Moment{Checkpoint: fmt.Sprintf("step %d", step)}
		if step < len(results[0].Checkpoints) {
			moment.Checkpoint, moment.AtMs = results[0].Checkpoints[step].Name, results[0].Checkpoints[step].AtMs
		}
		l.moment, l.checkpoint, l.lettersDiffer = step, moment.Checkpoint, false
		if why != "" {
			l.missed(DOM, "document", why, l.counts[equal]/max(step, 1))
			continue
		}
		if e.hasSecrets {
			l.coverSecrets(checkpoints, results[0].Used.Scale)
		}
		moment.Screenshots = Both[[]byte]{checkpoints[0].Screenshot, checkpoints[len(e.live)].Screenshot}
		report.Timeline = append(report.Timeline, moment)
		l.doubt = cmp.Or(l.doubt, unevenCover(requests, requestKeys[step], step))
		l.compareRequests(requests, requestKeys[step], step, o.Compare == Visible)
		l.compareEvents(checkpoints, local, o.Compare)
		if o.Compare != Visible {
			l.compareHeldBodies(checkpoints, local)
		}
		if step > 0 {
			l.noteScriptedWrites(results[0].Actions[step-1], checkpoints, local)
		}
		l.compareFacts(checkpoints, sides, o.Compare)
		walk := &treeWalk{ledger: l, tolerance: o.Tolerance, addresses: addresses, reading: checkpoints[0].Root}
		for i := range checkpoints {
			checkpoints[i].Root = viewer.Of(checkpoints[i].Root, sites[i])
		}
		l.allows.noteNoise(checkpoints[0].Root)
		l.summary.notePage(step, checkpoints[0])
		walk.comparePage(checkpoints, results[0].Used.Scale)
		l.comparePictures(pictures, checkpoints[0], sites[0], results[0].Used.Scale)
		l.requireExpected(len(results))
	}
	l.noteLostRequests(results, local, e.lost)
	if e.cutShort != "" {
		l.missed(Interaction, "the rest of the page", e.cutShort, 1)
	}

	report.Verdict = decide(l.counts)
	report.Residual, report.Unstable, report.Unobserved, report.Allowed = l.sorted(residual), l.sorted(unstable), l.sorted(unobserved), l.sorted(allowed)
	report.Omitted, report.UnusedAllows = len(l.omitted), l.allows.unused()
	for _, count := range l.counts {
		report.Compared += count
	}
	report.exercised.stable = l.counts[equal] + l.counts[residual]
	report.Coverage.StableFields = percent(report.exercised.stable, report.Compared)
	report.BaselinePasses = Both[int]{len(e.live), len(e.replay)}
	report.Network = Both[Traffic]{trafficOf(e.live[0]), trafficOf(e.replay[0])}
	return report
}

// checkpointsAt returns every pass's checkpoint after one step, or why some pass has none.
func (e comparison) checkpointsAt(results []*pass.Result, step int) (checkpoints []evidence.Checkpoint, why string) {
	for i, result := range results {
		if step >= len(result.Checkpoints) {
			return nil, fmt.Sprintf("%s ended early: %v", e.passName(i), result.Stopped)
		}
		if result.Checkpoints[step].Root == nil {
			return nil, fmt.Sprintf("%s could not be read: %s", e.passName(i), result.Checkpoints[step].Unread)
		}
		checkpoints = append(checkpoints, result.Checkpoints[step])
	}
	return checkpoints, ""
}

func (w *treeWalk) comparePage(checkpoints []evidence.Checkpoint, scale float64) {
	roots, shots := make([]*evidence.Node, len(checkpoints)), make([][]byte, len(checkpoints))
	for i, checkpoint := range checkpoints {
		roots[i], shots[i] = checkpoint.Root, checkpoint.Screenshot
	}
	addresses := make([][]string, len(roots))
	for i, root := range roots {
		addresses[i] = []string{root.Bags[evidence.DOM].Get("address")}
	}
	w.compareBlanked(DOM, "address", addresses)
	if !slices.ContainsFunc(shots, func(shot []byte) bool { return !bytes.Equal(shot, shots[0]) }) {
		size, _ := png.DecodeConfig(bytes.NewReader(shots[0]))
		w.viewport = scaleBox(image.Rect(0, 0, size.Width, size.Height), 1/scale)
	}
	top := surroundings{place: &place{node: roots[0]}}
	w.walk(roots, top)
	w.comparePixels(shots, scale, func() (boxes []allowedBox) {
		if len(w.allows) > 0 {
			for _, root := range roots {
				boxes = append(boxes, w.allowedBoxes(root, top)...)
			}
		}
		return boxes
	})
}

// compareEvents judges what happened on the way to a checkpoint: errors, dialogs, traffic held back, and the action itself.
func (l *ledger) compareEvents(checkpoints []evidence.Checkpoint, local []localiser, comparison Comparison) {
	tally := func(kind Kind, of func(pass int) []string) {
		counts := map[string][]int{}
		for i := range checkpoints {
			for _, event := range of(i) {
				if counts[event] == nil {
					counts[event] = make([]int, len(checkpoints))
				}
				counts[event][i]++
			}
		}
		for _, event := range slices.Sorted(maps.Keys(counts)) {
			r := reading{kind: kind, target: event}
			for _, n := range counts[event] {
				r.values = append(r.values, times(n))
			}
			l.judge(r)
		}
	}
	if comparison != Visible {
		tally(Console, func(i int) (errors []string) {
			for _, text := range checkpoints[i].Errors {
				errors = append(errors, errorText(text, comparison))
			}
			return errors
		})
	}
	tally(Interaction, func(i int) []string { return checkpoints[i].Dialogs })
	heldAddresses := make([][]string, len(checkpoints))
	tally(Interaction, func(i int) (held []string) {
		for _, h := range checkpoints[i].Held {
			// What a page tells its server is not shown to a visitor, but where it takes them is.
			if comparison != Visible || h.Kind == "navigation" {
				held, heldAddresses[i] = append(held, local[i].held(h)), append(heldAddresses[i], h.URL)
			}
		}
		return held
	})
	l.compareBlanked(Interaction, "held back", heldAddresses)

	outcomes := reading{kind: Interaction, target: strings.TrimSuffix(checkpoints[0].Name[strings.Index(checkpoints[0].Name, "(")+1:], ")")}
	for _, checkpoint := range checkpoints {
		outcomes.values = append(outcomes.values, checkpoint.Outcome)
	}
	if strings.HasPrefix(checkpoints[0].Name, "step") {
		l.judge(outcomes)
	}
}

// compareFacts judges what the pages have beside their trees.
func (l *ledger) compareFacts(checkpoints []evidence.Checkpoint, sides facts.Sides, comparison Comparison) {
	passes := make([][]evidence.Fact, len(checkpoints))
	for i, checkpoint := range checkpoints {
		passes[i] = checkpoint.Facts
	}
	for _, row := range sides.Rows(passes, comparison == Visible) {
		l.judge(reading{kind: Kind(row.Kind), target: row.Target, property: row.Property, values: row.Values})
	}
}

// namedCode is the start of an error that the engine words with names from the code, which a minifier changes.
var namedCode = regexp.MustCompile(`((?:Type|Reference)Error: ).*( is not (?:a function|defined|iterable|a constructor))`)

func errorText(text string, comparison Comparison) string {
	if comparison == Behaviour {
		text = namedCode.ReplaceAllString(text, "$1…$2")
	}
	return redact.Text(text)
}

func times(n int) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}
