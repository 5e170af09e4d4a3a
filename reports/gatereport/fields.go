package gatereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/display"
)

const maxValueShown = 90

// fieldList is one of a report's lists, under its name in JSON.
type fieldList struct {
	name, heading string
	fields        []gate.Field
}

// fieldLists gives the lists that come after the causes, the gravest first.
func fieldLists(r *gate.Report) []fieldList {
	return []fieldList{
		{"unstable", "Unstable: one side's own passes disagree", r.Unstable},
		{"unobserved", "Not observed", r.Unobserved},
		{"allowed", "Allowed", r.Allowed},
		{"perturbed", "Perturbed by clonegate itself", r.Perturbed},
	}
}

// leadersFirst puts the fields that probably follow from another after all that do not.
func leadersFirst(fields []gate.Field) []gate.Field {
	var leaders, followers []gate.Field
	for _, f := range fields {
		if f.Follows == "" {
			leaders = append(leaders, f)
		} else {
			followers = append(followers, f)
		}
	}
	return append(leaders, followers...)
}

// sideNames says what a field's two values are of.
func sideNames(r *gate.Report, f gate.Field) (live, replay string) {
	switch f.Control {
	case gate.HooksControl:
		return "plain", "hooked"
	case gate.ClockControl:
		return "driven", "left alone"
	}
	return r.Sides.Live.Name, r.Sides.Replay.Name
}

func gateNotes(r *gate.Report) []string {
	notes := slices.Clone(r.Notes)
	for _, entry := range r.UnusedAllows {
		notes = append(notes, fmt.Sprintf("the allow entry for %s covered nothing; remove it if the difference is gone", entry.Field+entry.Selector))
	}
	return notes
}

// FieldSentence puts one field in words: `#price` text at 0.3 s: live "10 EUR", replay "99 EUR".
func FieldSentence(r *gate.Report, f gate.Field) string {
	subject := fmt.Sprintf("`%s` %s at %s", display.Plain(display.Selector(f.Target)), display.Plain(fieldAspect(f)), display.Plain(f.Checkpoint))
	if f.Kind == gate.Pixels && f.Target == "viewport" {
		subject = "the screen at " + display.Plain(f.Checkpoint)
	}
	// What withholds a PASS from the whole run belongs to no checkpoint.
	if f.Checkpoint == "the load" && f.Property == "" && f.Live == f.Replay {
		subject = "`" + display.Plain(display.Selector(f.Target)) + "`"
	}
	live, replay := sideNames(r, f)
	var parts []string
	switch {
	case f.Kind == gate.Pixels || f.Live == "" && f.Replay == "" && f.Passes == nil:
	case f.Side == "replay" && f.Passes != nil:
		parts = append(parts, replay+" gave "+variety(f.Passes.Replay))
	case f.Side != "" && f.Passes != nil:
		parts = append(parts, live+" gave "+variety(f.Passes.Live))
	default:
		a, b := contrast(f.Live, f.Replay)
		parts = append(parts, fmt.Sprintf("%s %s, %s %s", live, a, replay, b))
	}
	if f.Note != "" {
		parts = append(parts, display.Plain(f.Note))
	}
	if f.AllowedBy != nil {
		parts = append(parts, fmt.Sprintf("%s: %s", f.AllowedBy.Category, display.Plain(f.AllowedBy.Rationale)))
	}
	return subject + ": " + strings.Join(parts, "; ")
}

// offscreenWords say what a field with no property is, after its target.
var offscreenWords = map[gate.Kind]string{
	gate.Storage: "as stored", gate.Cookie: "cookie", gate.History: "of the history", gate.Head: "in the head", gate.Clipboard: "copied to the clipboard", gate.Browser: "through the browser",
}

func fieldAspect(f gate.Field) string {
	switch {
	case f.Kind == gate.DOM && f.Property == "":
		return "element"
	case f.Kind == gate.DOM && f.Target != "document" && !strings.HasPrefix(f.Property, ":"):
		return "attribute " + f.Property
	case f.Kind == gate.Listener:
		return strings.TrimSpace("listeners " + f.Property)
	case f.Kind == gate.Text && f.Property == "between checkpoints":
		return "text shown briefly before the checkpoint"
	case offscreenWords[f.Kind] != "" && f.Property == "":
		return offscreenWords[f.Kind]
	case f.Kind == gate.Header:
		return "response header " + f.Property
	case f.Kind == gate.Cookie, f.Kind == gate.Download, f.Kind == gate.Sound:
		return string(f.Kind) + " " + f.Property
	case f.Property != "":
		return strings.TrimPrefix(f.Property, ":")
	case f.Kind == gate.Network:
		return "request"
	case f.Kind == gate.Console:
		return "console error"
	}
	return string(f.Kind)
}

// contrast quotes two values. Long ones are cut to the part where they first differ.
func contrast(a, b string) (string, string) {
	first, second := []rune(a), []rune(b)
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	if skip := shared - maxValueShown/3; skip > 0 && max(len(first), len(second)) > maxValueShown {
		a, b = "…"+string(first[skip:]), "…"+string(second[skip:])
	}
	return quoted(a), quoted(b)
}

func quoted(value string) string {
	if value == "" {
		return "none"
	}
	return `"` + display.Plain(display.Clip(value, maxValueShown)) + `"`
}

func variety(values []string) string {
	other := slices.IndexFunc(values, func(v string) bool { return v != values[0] })
	a, b := contrast(values[0], values[max(other, 0)])
	return a + " and then " + b
}
