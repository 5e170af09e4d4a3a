package extract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
)

// graphVersion is raised when a field of the JSON changes its meaning.
const graphVersion = 1

// Graph is what a page was seen to do.
type Graph struct {
	Version int    `json:"version"`
	URL     string `json:"url"`
	// Nodes are in the order in which they started.
	Nodes []Node `json:"nodes"`
	// Unrepresented lists what moved or was declared and has no node, and what a cap dropped.
	Unrepresented []Unrepresented `json:"unrepresented"`
	Observed      Observed        `json:"observed"`
	// Aborted lists what the page asked for and the archive could not answer.
	Aborted []archive.Miss `json:"aborted"`
	// Warnings say where this run differs from the capture's conditions.
	Warnings []string `json:"warnings,omitempty"`
	// Partial is true when effects may be missing: a request was aborted, a cap was reached, or the drive or a hook failed.
	Partial bool `json:"partial"`
	// Filmstrip is filled in if Options.Screenshots asked for it.
	Filmstrip []Shot `json:"-"`
}

// Mechanism is the means by which an effect is made.
type Mechanism string

// The mechanisms.
const (
	CSSKeyframes      Mechanism = "css-keyframes"
	CSSTransition     Mechanism = "css-transition"
	WAAPI             Mechanism = "waapi"
	ScrollTimeline    Mechanism = "scroll-timeline"
	ViewTransition    Mechanism = "view-transition"
	SMIL              Mechanism = "smil"
	GSAPTimeline      Mechanism = "gsap-timeline"
	GSAPScrollTrigger Mechanism = "gsap-scrolltrigger"
	ScriptFrame       Mechanism = "script-frame"
	Canvas            Mechanism = "canvas"
	WebGL             Mechanism = "webgl"
)

// Mechanisms returns every mechanism.
func Mechanisms() []Mechanism {
	return []Mechanism{CSSKeyframes, CSSTransition, WAAPI, ScrollTimeline, ViewTransition, SMIL, GSAPTimeline, GSAPScrollTrigger, ScriptFrame, Canvas, WebGL}
}

// Node is one effect on one element.
type Node struct {
	Mechanism Mechanism `json:"mechanism"`
	// Target is a selector, with a pseudo-element if that is what moves.
	Target string `json:"target"`
	// Within names the frames and shadow hosts around Target, outermost first, joined by " >>> ".
	Within string `json:"within,omitempty"`
	// Name is the keyframes' name, the animation's or tween's id, or else the property that changes.
	Name       string   `json:"name"`
	Properties []string `json:"properties"`
	Timing     Timing   `json:"timing"`
	// Easing is the curve as the browser or the library states it, or as measured. It is empty if there is none.
	Easing string `json:"easing"`
	// EasingName is the customary name of a measured curve, such as easeOutCubic.
	EasingName string `json:"easingName,omitempty"`
	// Measured is true when the duration and easing come from sampled values.
	Measured bool `json:"measured,omitempty"`
	// Curve holds points of time and progress, each from 0 to 1.
	Curve   [][2]float64 `json:"curve,omitempty"`
	Library string       `json:"library"`
	// Trigger is load, timer, scroll, hover, click, focus, key or drag.
	Trigger string `json:"trigger"`
	// AtMs is the page time of the first run, and Step the number of the drive's action that it came in.
	AtMs int64 `json:"atMs"`
	Step int   `json:"step"`
	// Runs counts how often it started.
	Runs          int            `json:"runs"`
	ScrollTrigger *ScrollTrigger `json:"scrollTrigger,omitempty"`
	// Details holds what only some mechanisms have, such as keyframes or a timeline's id.
	Details map[string]string `json:"details,omitempty"`
	Site
	// Picture says where the element shows in the filmstrip, and is nil if it never did.
	Picture *Picture `json:"-"`
}

// Timing is when and how often an effect plays.
type Timing struct {
	// DurationMs is one iteration. It is 0 for what follows the scroll position or the pointer, and for a script's endless loop.
	DurationMs float64 `json:"durationMs"`
	DelayMs    float64 `json:"delayMs"`
	// Iterations is nil when Endless is set.
	Iterations *float64 `json:"iterations"`
	Endless    bool     `json:"endless,omitempty"`
	Direction  string   `json:"direction,omitempty"`
}

// ScrollTrigger is the configuration of a GSAP ScrollTrigger, with its defaults filled in.
type ScrollTrigger struct {
	Trigger string `json:"trigger"`
	Start   string `json:"start"`
	End     string `json:"end"`
	// StartPx and EndPx are the scroll offsets that Start and End came to.
	StartPx float64 `json:"startPx"`
	EndPx   float64 `json:"endPx"`
	Scrub   bool    `json:"scrub"`
	// ScrubSeconds is the lag of a smoothed scrub.
	ScrubSeconds float64 `json:"scrubSeconds,omitempty"`
	Pin          bool    `json:"pin"`
	// ToggleActions is empty under Scrub, which overrides it.
	ToggleActions string `json:"toggleActions,omitempty"`
}

// Site is the place in the page's code that is responsible for something.
type Site struct {
	// Origin is nil if no served file holds the place, and Note then says why.
	Origin   *Origin   `json:"origin,omitempty"`
	Original *Original `json:"original,omitempty"`
	// SourceMap is "resolved", or why there is no Original: "none", "absent", "broken" or "unmapped".
	SourceMap string `json:"sourceMap,omitempty"`
	Note      string `json:"note,omitempty"`
	// Stack is the calls that led there, innermost first.
	Stack []Frame `json:"stack,omitempty"`
}

// Origin is a position in a file as it was served. Lines and columns count from 1.
type Origin struct {
	URL     string `json:"url"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Excerpt string `json:"excerpt,omitempty"`
}

// Original is a position in a source file, by way of a source map. Lines and columns count from 1.
type Original struct {
	Source string `json:"source"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Excerpt is empty if the archive does not hold the source's text.
	Excerpt string `json:"excerpt"`
}

// Frame is one call of a stack.
type Frame struct {
	Function string `json:"function,omitempty"`
	Origin
	Original *Original `json:"original,omitempty"`
	// Library names the library that the call is in.
	Library string `json:"library,omitempty"`
	// Async marks a call that had scheduled the work earlier, with a timer or an animation frame.
	Async bool `json:"async,omitempty"`
}

// Unrepresented is something that the graph does not explain.
type Unrepresented struct {
	// Kind is "moved", "declared" or "dropped".
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	Reason  string `json:"reason"`
	Site
}

// Observed is what the page asked of the browser besides its effects.
type Observed struct {
	Shaders        []Shader        `json:"shaders"`
	CanvasContexts []CanvasContext `json:"canvasContexts"`
	Listeners      []Listener      `json:"listeners"`
}

// Shader is a WebGL shader. Its Site is the call that handed it to the browser.
type Shader struct {
	// Type is "vertex" or "fragment".
	Type   string `json:"type"`
	Target string `json:"target"`
	// Source is the GLSL as it was assembled at run time.
	Source string `json:"source"`
	// WrittenAt is where the page's own sources hold lines of that GLSL word for word, if they do.
	WrittenAt *Original `json:"writtenAt,omitempty"`
	Site
}

// CanvasContext is a canvas's drawing context.
type CanvasContext struct {
	Type   string `json:"type"`
	Target string `json:"target"`
	Within string `json:"within,omitempty"`
	Site
}

// Listener is the registration of an event handler.
type Listener struct {
	Event  string `json:"event"`
	Target string `json:"target"`
	Within string `json:"within,omitempty"`
	Site
}

// Shot is the viewport at one checkpoint.
type Shot struct {
	Name string
	AtMs int64
	// Width and Height are the viewport's, in CSS pixels.
	Width, Height int
	PNG           []byte
}

// Picture is an element's box, in CSS pixels, on the Shot with that index.
type Picture struct {
	Shot                int
	X, Y, Width, Height float64
}

// Filter picks nodes. An empty field picks all.
type Filter struct {
	// Target is text that a node's Target or Within must contain.
	Target     string
	Mechanisms []Mechanism
}

// Validate refuses a mechanism that does not exist.
func (f Filter) Validate() error {
	for _, mechanism := range f.Mechanisms {
		if !slices.Contains(Mechanisms(), mechanism) {
			return fmt.Errorf("there is no mechanism %q; the mechanisms are %s", mechanism, strings.ReplaceAll(strings.Trim(fmt.Sprint(Mechanisms()), "[]"), " ", ", "))
		}
	}
	return nil
}

// Matches reports whether the filter picks node.
func (f Filter) Matches(node Node) bool {
	return (len(f.Mechanisms) == 0 || slices.Contains(f.Mechanisms, node.Mechanism)) &&
		(strings.Contains(node.Target, f.Target) || strings.Contains(node.Within, f.Target))
}
