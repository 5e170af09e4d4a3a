package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/display"
)

const longestQuoted = 120

var styleSketch = regexp.MustCompile(`^<(?:box|area) at [^>]*> (.*)`)

// Summary says in one line what differs, with both values.
func (f Field) Summary() string {
	target := display.Selector(f.Target)
	if f.Kind == Motion {
		if words := motionSummary(target, f); words != "" {
			return words
		}
	}
	switch {
	case f.Kind == Pixels && f.Live != "" && f.Replay != "":
		return fmt.Sprintf("the screen: %s, such as %s in place of %s", f.Note, f.Replay, f.Live)
	case f.Kind == Pixels:
		return "the screen: " + cmp.Or(f.Note, "it differs")
	case f.Kind == Console && f.Live == "":
		return "a new error: " + display.Clip(f.Target, 2*longestQuoted)
	case f.Kind == Console && f.Replay == "":
		return "an error that has gone: " + display.Clip(f.Target, 2*longestQuoted)
	case f.Property == "" && f.Replay == "" && strings.HasPrefix(f.Live, "<"):
		return presence(target, f.Live, "is missing: it was", "is missing", "no longer moves")
	case f.Property == "" && f.Live == "" && strings.HasPrefix(f.Replay, "<"):
		return presence(target, f.Replay, "is new: it is", "is new", "moves, and did not before")
	}
	return subjectOf(target, f) + " " + wasAndIs(f.Live, f.Replay)
}

// presence words a node that one side lacks. Text, paint and motion are nodes of a view, and no elements.
func presence(target, sketch, ofElement, ofText, ofMotion string) string {
	if text, isText := strings.CutPrefix(sketch, "<text>"); isText {
		return fmt.Sprintf("the text %s in %s %s", quoteValue(text), target, ofText)
	}
	if style := styleSketch.FindStringSubmatch(sketch); style != nil {
		return fmt.Sprintf("the style %s of %s %s", quoteValue(style[1]), target, ofText)
	}
	if sketch == "<motion>" {
		return target + " " + ofMotion
	}
	return fmt.Sprintf("%s %s %s", target, ofElement, quoteValue(sketch))
}

func subjectOf(target string, f Field) string {
	property := strings.TrimPrefix(f.Property, ":")
	switch {
	case f.Kind == Text && property == "between checkpoints":
		return "text shown briefly in " + target
	case f.Kind == Header:
		return fmt.Sprintf("the header %s of %s", property, target)
	case f.Kind == Cookie && property != "":
		return fmt.Sprintf("the cookie %s (%s)", target, property)
	case f.Kind == Cookie:
		return "the cookie " + target
	case property != "":
		return property + " of " + target
	case f.Kind == Head:
		return target + " in the head"
	case f.Kind == History:
		return target + " of the history"
	case f.Kind == Clipboard:
		return target + " copied to the clipboard"
	case f.Kind.hasNoElement():
		return target
	}
	return string(f.Kind) + " of " + target
}

func wasAndIs(live, replay string) string {
	values := excerptsOf([]string{live, replay}, longestQuoted, 30)
	return fmt.Sprintf("was %s, and is %s", quoteValue(values[0]), quoteValue(values[1]))
}

func quoteValue(value string) string {
	if value == "" {
		return "nothing"
	}
	return fmt.Sprintf("%q", display.Clip(value, longestQuoted+1))
}
