// Package observe holds the hooks that watch a page's effects at the browser's API, and reads what they saw.
// The hooks only watch: the gate's perturbation control compares a page with and without them.
package observe

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/pass"
)

//go:embed page/*.js
var pageScripts embed.FS

// ScriptURL is the name under which the hooks appear in stack traces.
const ScriptURL = "clonegate:observe"

var script = sync.OnceValue(func() string {
	return "(() => {'use strict';\n" + drive.JoinModules(pageScripts, "page/main.js") + "})();\n//# sourceURL=" + ScriptURL
})

// Instrument adds the hooks to a pass, in every document. Workers are left alone.
func Instrument(spec *pass.Spec) {
	spec.Scripts = append(slices.Clip(spec.Scripts), script())
}

// Take returns what each document has seen since the last Take, the top one first.
func Take(ctx context.Context, page *drive.Page) (reports []Report, err error) {
	var malformed error
	err = page.EvalInDocuments(ctx, "globalThis.__clonegateObserver?.take()", func(_ string, value json.RawMessage) {
		var text string
		var report Report
		if json.Unmarshal(value, &text) != nil {
			return
		}
		if err := json.Unmarshal([]byte(text), &report); err != nil {
			malformed = fmt.Errorf("reading what the hooks saw: %w", err)
			return
		}
		reports = append(reports, report)
	})
	if err != nil {
		return reports, err
	}
	return reports, malformed
}

// Count returns how many effects, shaders, contexts and listeners the present documents have seen since the last Take.
func Count(ctx context.Context, page *drive.Page) (map[string]int, error) {
	counts := map[string]int{Effect: 0, Shader: 0, Context: 0, Listener: 0}
	reports, err := Take(ctx, page)
	for _, report := range reports {
		for _, record := range report.Records {
			if _, wanted := counts[record.Kind]; wanted && !record.Unplayed {
				counts[record.Kind]++
			}
		}
	}
	return counts, err
}

// Report is what one document has to tell.
type Report struct {
	// Document tells the document from all others, and Place is its frame as indexes from the top, such as "/0/2".
	Document, Place, URL string
	Frames               []Frame
	// Records are those that are new or have changed.
	Records []Record
	// Dropped counts the records of each kind that came after its cap.
	Dropped map[string]int
	// Trouble is the first failure of a hook.
	Trouble string
}

// Frame is the element that holds a child document.
type Frame struct {
	Place, Srcdoc string
	// Path is the shadow hosts around the element, and then the element.
	Path  []string
	X, Y  float64
	Shown bool
}

// The kinds of Record.
const (
	Effect      = "effect"
	Listener    = "listener"
	Shader      = "shader"
	Context     = "context"
	Text        = "text" // CSS or markup that a script handed to the browser
	Unexplained = "unexplained"
)

// Record is one observation. ID is unique in its document.
type Record struct {
	ID, Runs                       int
	At                             int64
	Kind, Mechanism, Name          string
	Target, Pseudo                 string
	Within, Properties             []string
	Trigger, Library, Text, Reason string
	DurationMs, DelayMs            float64
	Easing, Direction              string
	Details                        map[string]string
	Curve                          [][2]float64
	ScrollTrigger                  json.RawMessage
	// Iterations is -1 for no end.
	Iterations float64
	// Stack is the call that did it. OtherStack is a related one, for when Stack is all a library's.
	Stack, OtherStack []Call
	// Clues are the ids of records with a Stack in which its element was handed over, newest first, or the Text of a component around it.
	Clues []int
	// Rule is the number of the Question about the CSS rule behind it.
	Rule int
	// Element is the SMIL element behind it.
	Element *Element
	Samples []Sample
	// Follows is set for writes that follow an input, Ongoing for motion that has not stopped,
	// Truncated where Samples or Text were cut short, and Unplayed for what never began.
	Follows, Ongoing, Truncated, Unplayed bool
	// Box is x, y, width and height in the document's viewport, the first time that the element shows.
	Box *[4]float64
}

// Call is one frame of a stack. URL is empty for code that was not served, such as eval's.
type Call struct {
	Name, URL, Library string
	// Alias is the script's sourceURL comment. An inline script that has one counts lines from its own start.
	Alias        string
	Line, Column int
	// Position counts UTF-16 units from the start of the script.
	Position int
	Async    bool
}

// Element describes an element well enough to find its tag in the served markup.
type Element struct {
	Tag        string
	Attributes map[string]string
	// Nth counts the equal elements before it.
	Nth int
}

// Sample is a value that a script wrote at a page time.
type Sample struct {
	At    float64
	Value string
}

// UnmarshalJSON reads a pair.
func (s *Sample) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&s.At, &s.Value})
}
