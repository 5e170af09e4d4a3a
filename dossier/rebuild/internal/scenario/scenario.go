// Package scenario describes a test as a sequence of requests, and plays it against a server.
package scenario

import (
	"regexp"
	"slices"
)

// Scenario is one test: requests that make their own data, look at it, and take it away again.
type Scenario struct {
	// Route names the route under test. It is "" for what the app does with an unknown path.
	Route string
	Name  string
	Steps []*Step
	// HeldOut marks inputs that the builder does not get to see.
	HeldOut bool
	// Filler marks a plain, accepted write, which may be played to fill the app with other data.
	Filler bool
	// Random marks a route whose answer may be drawn by lot.
	Random bool
	// Raises is the kind of case that the behaviour raises, if any.
	Raises string
	// Runs are the recordings.
	Runs []*Run
	// Expected holds what the recordings agree on.
	Expected map[*Step]Expectation
}

// Writes counts the requests that may change the app's state.
func (s *Scenario) Writes() int {
	writes := 0
	for _, step := range s.Steps {
		if step.Writes() {
			writes += max(1, step.Repeat)
		}
	}
	return writes
}

// Routes names every route that the scenario needs.
func (s *Scenario) Routes() []string {
	var routes []string
	for _, step := range s.Steps {
		if step.Route != "" && !slices.Contains(routes, step.Route) {
			routes = append(routes, step.Route)
		}
	}
	return routes
}

// Step is one request.
type Step struct {
	Route, Method  string
	Path           Text
	Query, Headers Object
	// Body is sent as Encoding says: "json", "form", "raw" for a string as it is, or not at all for "".
	Body     any
	Encoding string
	// Repeat, unless 0, sends the request so many times.
	Repeat int
	// Setup marks a step that is there for its effect, so only its status is asserted.
	Setup bool
	// Undo is sent when the test ends, to remove what this step made.
	Undo *Step
	// Collection names the kind of thing that the step makes, changes or reads.
	Collection string
	// ID is the identity of what the step made.
	ID any
	// Paged marks a list that may show only a part of its items. Counted marks one of which only the length matters.
	Paged, Counted bool
	// Page marks a page, whose body is read as text.
	Page bool
	// StorageState is the file that a page's cookies are read from. They are in Headers too, but never written out.
	StorageState string
}

// Writes reports whether the step may change the app's state.
func (s *Step) Writes() bool { return s.Method != "GET" && s.Method != "HEAD" && s.Method != "OPTIONS" }

// Expectation is what a step's response must be. Beside values, Headers, Cookies and Body hold the matchers below.
type Expectation struct {
	// Status is 0 where the behaviour is not pinned.
	Status           int
	Headers, Cookies Object
	Body             any
	HasBody          bool
	Page             *PageText
}

// PageText is what a page's HTML must show.
type PageText struct {
	Title string
	// Texts and Links are strings. Patterns match the page's text without its white space.
	Texts, Links []any
	Patterns     []string
	// Whole is set when the page has no text but Texts, and Unordered when their order varies.
	Whole, Unordered bool
}

type (
	// Any matches every value of a JSON type: "string", "number", "boolean", "array", "object", or "" for all.
	Any struct{ Type string }
	// Format matches a string that varies. It has a Name that the tests' support code knows, or else a Pattern.
	Format struct{ Name, Pattern string }
	// Token matches a JWT that is valid for so many minutes from when it was made.
	Token struct{ Minutes int }
	// Some matches an object that has at least these members.
	Some Object
	// Offset matches an earlier number plus a constant.
	Offset struct {
		Ref Ref
		By  float64
	}
	// Length matches the length of an array.
	Length struct{ Of Ref }
	// Slice matches a stretch of an earlier array.
	Slice struct {
		Of       Ref
		From, To int
	}
	// Listing matches an array that also holds other tests' data.
	Listing struct {
		// Own, unless nil, are the items that carry the test's tag or one of IDs, in order.
		Own, IDs []any
		// Includes are the items that are always there, in order.
		Includes []any
		// Every holds members that all items have.
		Every Object
		// Length is -1 where it varies.
		Length int
	}
)

var identity = regexp.MustCompile(`^(_?id|ID|uuid)$`)

// IsIdentity reports whether a member with this key is an object's own id.
func IsIdentity(key string) bool { return identity.MatchString(key) }
