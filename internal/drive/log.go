package drive

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/facts"
	"github.com/clonegate/clonegate/internal/explore"
)

// maxListed bounds each list of a transcript, and the errors of one checkpoint.
const maxListed = 500

// promptAnswer is typed into a prompt that suggests nothing.
const promptAnswer = "test"

// eventLog notes what the page does by itself, and answers its dialogs. tab.mu guards it.
type eventLog struct {
	*tab
	facts *facts.Store
	// step is the one in progress, which says how a dialog is answered.
	step    archive.Action
	targets []*archive.Target
	dialogs []archive.Dialog
	// handlers are those that ran in top documents which have gone.
	handlers []evidence.Handler
	// writesSucceed is set once held-back writes get a made-up answer.
	writesSucceed bool
	// events counts requests, messages and dialogs, for the budget.
	events int64

	// These are emptied at each checkpoint.
	newErrors  []pageError
	newDialogs []string
}

type pageError struct {
	id   int64
	text string
}

func (l *eventLog) beginStep(action archive.Action) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.step, l.writesSucceed = action, l.writesSucceed || action.Do == explore.Succeeding
}

func (l *eventLog) hear(event any) {
	switch event := event.(type) {
	case cdp.WindowOpened:
		l.came("popup", event.URL, topTarget)
	case cdp.DialogOpened:
		l.addDialog(string(event.Type), event.Message)
		// A step that goes to another page has chosen to leave this one.
		leaves := event.Type == "beforeunload" && explore.Navigates(l.step.Do) && l.step.Dialog == ""
		l.session.AnswerDialog(l.step.Dialog == explore.Accept || leaves, cmp.Or(event.DefaultPrompt, promptAnswer))
	case cdp.BindingCalled:
		if note, found := strings.CutPrefix(event.Payload, "fact "); found {
			l.facts.Add(note)
		}
		var gone struct{ Ran []evidence.Handler }
		if list, found := strings.CutPrefix(event.Payload, "handlers "); found && json.Unmarshal([]byte(list), &gone) == nil {
			l.handlers = append(l.handlers, gone.Ran...)
		}
		if element, asked := strings.CutPrefix(event.Payload, "fullscreen "); asked {
			l.addDialog("fullscreen", element)
		}
	case cdp.ExceptionThrown:
		details := event.ExceptionDetails
		if details.Exception != nil {
			details.Text = "Uncaught " + describeValue(details.Exception)
		}
		l.addError(details.ExceptionID, details.Text)
	case cdp.ExceptionRevoked:
		l.newErrors = slices.DeleteFunc(l.newErrors, func(known pageError) bool { return known.id == event.ExceptionID })
	case cdp.ConsoleCalled:
		if event.Type == "error" || event.Type == "assert" {
			var parts []string
			for _, arg := range event.Args {
				parts = append(parts, describeValue(arg))
			}
			l.addError(0, strings.Join(parts, " "))
		}
	}
}

func (l *eventLog) came(kind, url string, parent int) *archive.Target {
	target := &archive.Target{ID: topTarget + 1 + len(l.targets), Parent: parent, Kind: kind, URL: clip(url), CameMs: l.now}
	l.targets = append(l.targets, target)
	l.atPageTime(func(now int64) { target.CameMs = now })
	return target
}

func (l *eventLog) went(target *archive.Target) {
	l.atPageTime(func(now int64) { target.WentMs = &now })
}

func (l *eventLog) addDialog(kind, message string) {
	l.events++
	l.newDialogs = append(l.newDialogs, kind+": "+clip(message))
	l.atPageTime(func(now int64) {
		l.dialogs = append(l.dialogs, archive.Dialog{AtMs: now, Kind: kind, Message: clip(message)})
	})
}

func describeValue(v *cdp.Value) string {
	var text string
	switch {
	case v.Type == "string" && json.Unmarshal(v.Value, &text) == nil:
		return text
	case v.Type == "function", v.Type == "object" && v.Subtype == "":
		// A class's name is the minifier's choice.
		return string(v.Type)
	}
	return cmp.Or(v.Description, string(v.Value), string(v.Type))
}

var stackLine = regexp.MustCompile(`\n\s+at [^\n]*`)

func (l *eventLog) addError(id int64, text string) {
	// Where a script stands is not behaviour, so stacks are left out.
	text = strings.ReplaceAll(stackLine.ReplaceAllString(text, ""), l.origin+"/", "/")
	// How code stumbles over an answer that no server gives is no behaviour.
	if l.writesSucceed && strings.Contains(text, "TypeError") {
		text = "a TypeError after a made-up answer"
	}
	if len(l.newErrors) < maxListed {
		l.newErrors = append(l.newErrors, pageError{id, clip(text)})
	}
}

// withEarlierRuns adds to the handlers of the last documents what ran before a reload or a link.
func (l *eventLog) withEarlierRuns(handlers []evidence.Handler) []evidence.Handler {
	places := map[string]int{}
	for i, handler := range handlers {
		places[handler.Key] = i
	}
	for _, earlier := range l.handlers {
		earlier.Key = handlerKey("", earlier)
		if at, known := places[earlier.Key]; known {
			handlers[at].RanIn = slices.Concat(earlier.RanIn, handlers[at].RanIn)
		} else {
			places[earlier.Key], handlers = len(handlers), append(handlers, earlier)
		}
	}
	return handlers
}

func handlerKey(frame string, handler evidence.Handler) string { return frame + " " + handler.Key }

// take moves what is new into a checkpoint.
func (l *eventLog) take(checkpoint *evidence.Checkpoint) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, thrown := range l.newErrors {
		checkpoint.Errors = append(checkpoint.Errors, thrown.text)
	}
	checkpoint.Dialogs, checkpoint.Held = l.newDialogs, clipURLs(l.config.Proxy.TakeHeld())
	l.newErrors, l.newDialogs = nil, nil
}

func clipURLs(held []archive.Held) []archive.Held {
	for i := range held {
		held[i].URL = clip(held[i].URL)
	}
	return held
}

// bounded cuts a list of the transcript short, and counts what that drops.
func bounded[T any](list []T, dropped *int) []T {
	*dropped += max(0, len(list)-maxListed)
	return slices.Clone(list[:min(len(list), maxListed)])
}

func clip(text string) string {
	const limit = 2000
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(text[:limit], ""), len(text))
}
