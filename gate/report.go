package gate

import "github.com/clonegate/clonegate/internal/judge"

type (
	// Report is the evidence for a verdict. Throughout, "live" is the reference and "replay" the side that is held against it.
	Report = judge.Report
	// Verdict is the gate's answer. Its ExitCode is that of the command.
	Verdict = judge.Verdict
	// Field is one thing that was read on both sides, such as an element's text or a request's status.
	Field = judge.Field
	// Kind is the sort of thing that a field holds.
	Kind = judge.Kind
	// Both holds a value for the reference and one for the other side.
	Both[T any] = judge.Both[T]
	// Side is one of the two things compared.
	Side = judge.Side
	// Coverage says how much was exercised, from 0 to 100 in each dimension.
	Coverage = judge.Coverage
	// Traffic counts one side's requests.
	Traffic = judge.Traffic
	// Handler is an event handler that did not run on both sides.
	Handler = judge.Handler
	// Cause is one thing to mend or to accept.
	Cause = judge.Cause
	// Source is the line behind a cause.
	Source = judge.Source
	// Journey is the steps that were taken in one fresh browser context.
	Journey = judge.Journey
	// Code is a stretch of the app's own script that did not run.
	Code = judge.Code
	// Moment is one checkpoint.
	Moment = judge.Moment
	// Control is an extra pass that checks clonegate's own effect on a page.
	Control = judge.Control
	// Allow accepts a known difference. It names a Field, or a Selector with Kinds.
	Allow = judge.Allow
)

// The verdicts. NoVerdict stands, in the result of many checks, for one that ended in an error.
const (
	Pass       = judge.Pass
	Fail       = judge.Fail
	Incomplete = judge.Incomplete
	NoVerdict  = judge.NoVerdict
)

// The kinds of field.
const (
	DOM         = judge.DOM
	Text        = judge.Text
	Style       = judge.Style
	Layout      = judge.Layout
	Motion      = judge.Motion
	Canvas      = judge.Canvas
	Pixels      = judge.Pixels
	Console     = judge.Console
	Network     = judge.Network
	Listener    = judge.Listener
	Interaction = judge.Interaction
	Storage     = judge.Storage
	Cookie      = judge.Cookie
	History     = judge.History
	Head        = judge.Head
	Header      = judge.Header
	Clipboard   = judge.Clipboard
	Download    = judge.Download
	Browser     = judge.Browser
	Sound       = judge.Sound
)

// The control passes: one with the hooks through which behaviour is extracted, and one on the real clock.
const (
	HooksControl = judge.HooksControl
	ClockControl = judge.ClockControl
)

// Kinds returns every kind, those that tend to be causes before those that tend to follow.
func Kinds() []Kind { return judge.Kinds() }

// Worst gives the verdict on a whole from those on its parts: the first that any has of Fail, NoVerdict and Incomplete, and otherwise Pass.
func Worst(verdicts ...Verdict) Verdict { return judge.Worst(verdicts...) }
