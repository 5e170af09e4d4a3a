package judge

import (
	"github.com/clonegate/clonegate/internal/evidence"
	"slices"

	"github.com/clonegate/clonegate/internal/source"
)

// Verdict is the gate's answer.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "PASS"
	Fail       Verdict = "FAIL"
	Incomplete Verdict = "INCOMPLETE"
	// NoVerdict stands, in the result of many checks, for one that ended in an error. Check itself returns the error.
	NoVerdict Verdict = "NO_VERDICT"
)

// ExitCode is 0 for PASS, 1 for FAIL, 2 for INCOMPLETE and 3 for anything else.
func (v Verdict) ExitCode() int {
	switch v {
	case Pass:
		return 0
	case Fail:
		return 1
	case Incomplete:
		return 2
	}
	return 3
}

// Kind is the sort of thing that a field holds.
type Kind string

// The kinds of field.
const (
	DOM         Kind = "dom"
	Text        Kind = "text"
	Style       Kind = "style"
	Layout      Kind = "layout"
	Motion      Kind = "motion"
	Canvas      Kind = "canvas"
	Pixels      Kind = "pixels"
	Console     Kind = "console"
	Network     Kind = "network"
	Listener    Kind = "listener"
	Interaction Kind = "interaction"
	Storage     Kind = "storage"
	Cookie      Kind = "cookie"
	History     Kind = "history"
	Head        Kind = "head"
	Header      Kind = "header"
	Clipboard   Kind = "clipboard"
	Download    Kind = "download"
	Browser     Kind = "browser"
	Sound       Kind = "sound"
)

// Kinds returns every kind, those that tend to be causes before those that tend to follow.
func Kinds() []Kind {
	return []Kind{
		Console, Network, Header, Head, DOM, Text, Motion, Style, Listener, Interaction,
		Storage, Cookie, History, Clipboard, Download, Browser, Sound, Canvas, Layout, Pixels,
	}
}

// isEvent is true for the kinds that happen between checkpoints.
func (k Kind) isEvent() bool {
	return slices.Contains([]Kind{Network, Console, Interaction, Header, Clipboard, Download, Browser, Sound}, k)
}

// hasNoElement is true for the kinds that no selector can reach.
func (k Kind) hasNoElement() bool {
	return k.isEvent() || slices.Contains([]Kind{Storage, Cookie, History, Head}, k)
}

// Report is the evidence for a verdict. Throughout, "live" is the reference and
// "replay" the side that is held against it, whether each is a URL or an archive.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Archive is the archive that was captured or compared with, if one is kept.
	Archive string     `json:"archive"`
	Sides   Both[Side] `json:"sides"`
	Compare Comparison `json:"compare"`
	// Shard is the share of a baseline's journeys that was taken, as "I/N".
	Shard string `json:"shard,omitempty"`
	// Plan is the same in all shards of one check.
	Plan string `json:"plan,omitempty"`
	// Causes are the things to mend or accept, the largest first.
	Causes []Cause `json:"causes"`
	// Accept is the command line that accepts a check's causes, once --cause or --all is added.
	Accept string `json:"accept,omitempty"`
	// Residual fields differ between the sides, Unstable ones between the passes of one side, and Unobserved
	// ones could not be read. Allowed ones are covered by an allow entry. Each list starts with the earliest.
	Residual   []Field `json:"residual"`
	Unstable   []Field `json:"unstable"`
	Unobserved []Field `json:"unobserved"`
	Allowed    []Field `json:"allowed"`
	// Omitted counts the fields beyond the bound on each list. They count towards the verdict.
	Omitted int `json:"omitted"`
	// Compared counts the readings that were judged: one for each kind, element and checkpoint.
	Compared       int           `json:"compared"`
	BaselinePasses Both[int]     `json:"baselinePasses"`
	Coverage       Coverage      `json:"coverage"`
	Network        Both[Traffic] `json:"network"`
	// Perturbed is nil unless perturbation was measured.
	Perturbed []Field `json:"perturbed,omitzero"`

	// NothingFound names the dimensions of Coverage that are 0 because there was nothing to count.
	NothingFound []string `json:"nothingFound"`
	// CodeNotRun lists the largest parts of the app's own script that no journey ran.
	CodeNotRun []Code `json:"codeNotRun"`
	// NotRun lists the page's handlers that did not run on both sides.
	NotRun []Handler `json:"listenersNotRun"`
	// UnusedAllows are the allow entries that covered nothing.
	UnusedAllows []Allow `json:"unusedAllows,omitempty"`
	// SuggestedAllows would settle the unstable fields, once they have a rationale.
	SuggestedAllows []Allow `json:"suggestedAllows,omitempty"`
	// SuggestedMasks would hide only the part of a text that varies, once they have a rationale.
	SuggestedMasks []Mask `json:"suggestedMasks,omitempty"`
	// Notes say what else bears on the verdict, and what to do about it.
	Notes    []string  `json:"notes,omitempty"`
	Journeys []Journey `json:"journeys"`
	Timeline []Moment  `json:"timeline"`

	exercised exercise
	variables Variables
	// ofJourneys is the verdict before minCoverage was held against it, which a merge of shards does anew.
	ofJourneys  Verdict
	minCoverage map[string]int
}

// Code is a stretch of the app's own script.
type Code = source.Unrun

// Journey is the steps that were taken in one fresh browser context.
type Journey struct {
	Name string `json:"name"`
	// Page is where it starts.
	Page    string   `json:"page"`
	Steps   []string `json:"steps"`
	Verdict Verdict  `json:"verdict"`
	// Skipped is true if it was not taken, because all that it is served is unchanged.
	Skipped bool `json:"skipped,omitempty"`
}

// Both holds a value for the reference and one for the other side.
type Both[T any] struct {
	Live   T `json:"live"`
	Replay T `json:"replay"`
}

// Side is one of the two things compared.
type Side struct {
	// Name is what reports call it: "live" and "replay", or "reference" and "copy".
	Name string `json:"name"`
	URL  string `json:"url"`
	// Landed is the side's address once the page had loaded, if a redirect or a script had changed it.
	Landed string `json:"landed,omitempty"`
	// Obstacle is "sign-in-page", "signed-out" or "bot-check" if one stood in place of the page. It rules out a PASS.
	Obstacle string `json:"obstacle,omitempty"`
	// Archive is set if the side was replayed from a kept archive.
	Archive string `json:"archive,omitempty"`
	// DevServer names the tool whose development server the side is, if its requests show one.
	DevServer string `json:"devServer,omitempty"`
}

// Field is one thing that was read on both sides, such as an element's text or a request's status.
type Field struct {
	// Field names it as an allow entry would: kind:target, and then [property] if there is one.
	Field    string `json:"field"`
	Kind     Kind   `json:"kind"`
	Target   string `json:"target"`
	Property string `json:"property,omitempty"`
	// Journey, Page and Step say where it first had this verdict. The load is step 0.
	Journey string `json:"journey,omitempty"`
	Page    string `json:"page,omitempty"`
	Step    int    `json:"step"`
	// Checkpoint is where it first had this verdict, and Checkpoints every such place.
	Checkpoint  string   `json:"checkpoint"`
	Checkpoints []string `json:"checkpoints"`
	// Live and Replay are the sides' values at Checkpoint. An empty one is absent.
	Live   string `json:"live"`
	Replay string `json:"replay"`
	// Passes gives every pass's value, and Side the side whose passes disagree: "live", "replay" or "both".
	Passes *Both[[]string] `json:"passes,omitempty"`
	Side   string          `json:"side,omitempty"`
	// Note says why it was not observed, or what would mend it.
	Note string `json:"note,omitempty"`
	// Follows names the earlier field that it probably comes from.
	Follows string `json:"follows,omitempty"`
	// Carried counts the readings that only inherit this difference or are moved along by it, which are not listed.
	Carried int `json:"carried,omitempty"`
	// AllowedBy is the entry that covers it.
	AllowedBy *Allow `json:"allowedBy,omitempty"`
	// Control is set on a perturbed field. Live is then what the gate's own passes read, and Replay what the control did.
	Control Control `json:"control,omitempty"`

	moment, order int
	noisePoints   []noisePoint
	// element is the reference's, in a view.
	element *evidence.Node
}

// Control is an extra pass that checks clonegate's own effect on a page.
type Control string

// The controls.
const (
	// HooksControl runs with the hooks through which behaviour is extracted.
	HooksControl Control = "hooks"
	// ClockControl runs on the real clock, with no hooks.
	ClockControl Control = "clock"
)

// Coverage says how much was exercised, from 0 to 100 in each dimension. No figure stands for another.
type Coverage struct {
	// Code is the share of the app's own script that ran, counted in tokens.
	Code int `json:"code"`
	// Scroll is the share of the scrollable distance that was swept.
	Scroll int `json:"scroll"`
	// MotionSettled is the share of moving elements that were watched until they came to rest, or through a whole cycle.
	MotionSettled int `json:"motion_settled"`
	// StableFields is the share of readings that were neither unstable, unobserved nor allowed.
	StableFields int `json:"stable_fields"`
	// Interaction is the share of the controls found that were operated.
	Interaction int `json:"interaction"`
	// ListenerExecution is the share of the page's handlers that ran on both sides.
	ListenerExecution int `json:"listener_execution"`
}

// Traffic counts one side's requests in its first pass, at the proxy.
type Traffic struct {
	Requests int `json:"requests"`
	Origins  int `json:"origins"`
	Failed   int `json:"failed"`
	// Unanswered requests were still waiting at the end, and Held ones never left the machine.
	Unanswered int `json:"unanswered"`
	Held       int `json:"held"`
	// NotCovered are the reads under a seal that no stored response answered. What they lead to was not seen.
	NotCovered []string `json:"notCovered"`
}

// Handler is an event handler that did not run on both sides.
type Handler struct {
	Target string `json:"target"`
	Type   string `json:"type"`
	Reason string `json:"reason"`
}

// Moment is one checkpoint of the drive.
type Moment struct {
	Journey    string `json:"journey"`
	Checkpoint string `json:"checkpoint"`
	AtMs       int64  `json:"atMs"`
	// Screenshots are the PNGs of each side's first pass.
	Screenshots Both[[]byte] `json:"-"`
}
