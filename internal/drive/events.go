package drive

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/archive"
)

// maxListed bounds each list of a transcript, and the errors of one checkpoint.
const maxListed = 500

// eventLog is what the page did by itself. Page.mu guards it.
type eventLog struct {
	targets []*archive.Target
	held    []archive.Held
	dialogs []archive.Dialog
	dropped int
	// events counts requests, messages and dialogs, for the budget.
	events int64

	// These are emptied at each checkpoint.
	newErrors  []pageError
	newDialogs []string
	newHeld    []archive.Held
}

type pageError struct {
	id   int
	text string
}

func (l *eventLog) addTarget(kind, url string, parent int, now int64) *archive.Target {
	target := &archive.Target{ID: len(l.targets) + 2, Parent: parent, Kind: kind, URL: clip(url), CameMs: now}
	l.targets = append(l.targets, target)
	return target
}

func bounded[T any](l *eventLog, list []T, item T) []T {
	if len(list) >= maxListed {
		l.dropped++
		return list
	}
	return append(list, item)
}

func (l *eventLog) addHeld(held archive.Held) {
	l.events++
	held.URL = clip(held.URL)
	l.held = bounded(l, l.held, held)
	l.newHeld = append(l.newHeld, held)
}

func (l *eventLog) addDialog(dialog archive.Dialog) {
	l.events++
	dialog.Message = clip(dialog.Message)
	l.dialogs = bounded(l, l.dialogs, dialog)
	l.newDialogs = append(l.newDialogs, dialog.Kind+": "+dialog.Message)
}

type remoteValue struct {
	Type, Subtype, Description string
	Value                      json.RawMessage
}

func (v remoteValue) String() string {
	var text string
	switch {
	case v.Type == "string" && json.Unmarshal(v.Value, &text) == nil:
		return text
	case v.Type == "function":
		return "function"
	case v.Type == "object" && v.Subtype == "":
		// A class's name is the minifier's choice.
		return "object"
	case v.Description != "":
		return v.Description
	case v.Value != nil:
		return string(v.Value)
	}
	return v.Type
}

var stackLine = regexp.MustCompile(`\n\s+at [^\n]*`)

func (l *eventLog) onConsole(method string, params json.RawMessage, origin string) {
	var event struct {
		Type             string
		Args             []remoteValue
		ExceptionID      int
		ExceptionDetails struct {
			exception
			ExceptionID int
		}
	}
	_ = json.Unmarshal(params, &event)
	var parts []string
	switch {
	case method == "Runtime.exceptionThrown":
		details := event.ExceptionDetails
		parts = []string{details.Text}
		if details.Exception.Type != "" {
			parts = []string{"Uncaught", details.Exception.String()}
		}
	case method == "Runtime.consoleAPICalled" && (event.Type == "error" || event.Type == "assert"):
		for _, arg := range event.Args {
			parts = append(parts, arg.String())
		}
	case method == "Runtime.exceptionRevoked":
		for i, known := range l.newErrors {
			if known.id == event.ExceptionID {
				l.newErrors = append(l.newErrors[:i], l.newErrors[i+1:]...)
				break
			}
		}
		return
	default:
		return
	}
	// Where a script stands is not behaviour, so stacks are left out.
	text := strings.ReplaceAll(stackLine.ReplaceAllString(strings.Join(parts, " "), ""), origin+"/", "/")
	if len(l.newErrors) < maxListed {
		l.newErrors = append(l.newErrors, pageError{event.ExceptionDetails.ExceptionID, clip(text)})
	}
}

func clip(text string) string {
	const limit = 2000
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(text[:limit], ""), len(text))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
