package dossier

// Evidence is what is known about an app. It is stored as .dossier/evidence.json.
// Every file name is relative to the repo, with forward slashes, and lines count from 1.
type Evidence struct {
	Version int `json:"version"`
	// Frameworks holds "express", "next" or both, for those that gave routes.
	Frameworks []string `json:"frameworks"`
	// Routes are in the order in which Express tries them; those of Next.js follow, by file.
	Routes []Route `json:"routes"`
	// Mounts are the paths under which Express serves files or middleware, which are not routes.
	Mounts []string `json:"mounts,omitempty"`
	// Unresolved are the registrations and mounts whose routes cannot be known without running the app.
	Unresolved []Problem `json:"unresolved"`
	// Unparsed are the files that could not be read in full.
	Unparsed      []Problem     `json:"unparsed"`
	Package       *Package      `json:"package,omitempty"`
	BuildConfig   []BuildConfig `json:"buildConfig"`
	ExistingTests []TestFile    `json:"existingTests"`
	Signals       []Signal      `json:"signals"`
	// Twins has a group for each component with a signal: itself, then its near-duplicates.
	Twins [][]Span `json:"nearDuplicates,omitempty"`
	// Observations are from the last time that the app was run for a package.
	Observations []Observation `json:"observations,omitempty"`
	// Site is the last crawl.
	Site *Site `json:"site,omitempty"`
}

// The kinds of a route.
const (
	KindAPI  = "api"
	KindPage = "page"
)

// Route is one method and path that the app answers.
type Route struct {
	// Method is upper case: GET for a page, and ALL for a handler that takes every method.
	Method string `json:"method"`
	// Path is the full mounted path without a trailing slash, with :id for a parameter. Express's
	// wildcards and optional parts are as written. For Next.js, [...rest] is :rest+ and [[...rest]] is :rest*.
	Path      string `json:"path"`
	Kind      string `json:"kind"`
	Framework string `json:"framework"`
	// File and StartLine are where the route is registered or exported.
	File      string `json:"file"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	// Handler is the function that answers, inside any wrapper such as asyncHandler.
	Handler *Span `json:"handler,omitempty"`
	// Middleware runs before the handler, in order: the app's and routers' first, then the route's own.
	// For Next.js it is the middleware file and a page's layouts.
	Middleware []Span `json:"middleware,omitempty"`
	// ErrorHandlers are the four-argument functions that are mounted after the route, in order.
	ErrorHandlers []Span `json:"errorHandlers,omitempty"`
	// Fallbacks are registered later for the same method and path, and run if the handler passes the request on.
	Fallbacks []Span `json:"fallbacks,omitempty"`
	// Declared is Path with its parameters' constraints, as in /:id(\d+), if it has any.
	Declared string `json:"declared,omitempty"`
	// Condition is the test under which the route is mounted, if there is one.
	Condition string `json:"condition,omitempty"`
	// Regexp is set when Path holds a regular expression, in its source form.
	Regexp bool `json:"regexp,omitempty"`
}

// Name is the route's method and path, as in "GET /users/:id".
func (r Route) Name() string { return r.Method + " " + r.Path }

// Span is a named piece of code. One that lies in a dependency, such as cors(), has only Name and Module.
type Span struct {
	Name   string `json:"name"`
	Module string `json:"module,omitempty"`
	File   string `json:"file,omitempty"`
	// StartByte and EndByte are offsets into File; EndByte is exclusive.
	StartByte int `json:"startByte,omitempty"`
	EndByte   int `json:"endByte,omitempty"`
	StartLine int `json:"startLine,omitempty"`
	EndLine   int `json:"endLine,omitempty"`
	// Use is the expression that registers it, such as validate(schema), when that is not the code itself.
	Use *Use `json:"use,omitempty"`
}

// Use is the place where a handler or a middleware is handed to Express.
type Use struct {
	File      string `json:"file"`
	StartByte int    `json:"startByte"`
	EndByte   int    `json:"endByte"`
}

// Problem is a place in the source that could not be understood.
type Problem struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Code   string `json:"code,omitempty"`
	Reason string `json:"reason"`
}

// Package is what the app's package.json says.
type Package struct {
	Name            string            `json:"name,omitempty"`
	Type            string            `json:"type,omitempty"`
	Main            string            `json:"main,omitempty"`
	PackageManager  string            `json:"packageManager,omitempty"`
	Engines         map[string]string `json:"engines,omitempty"`
	Scripts         map[string]string `json:"scripts,omitempty"`
	Dependencies    map[string]string `json:"dependencies,omitempty"`
	DevDependencies map[string]string `json:"devDependencies,omitempty"`
}

// BuildConfig is a Tailwind, Vite or Next.js configuration, read without running it.
type BuildConfig struct {
	// Tool is "tailwind", "vite" or "next".
	Tool string `json:"tool"`
	File string `json:"file"`
	// Settings holds the exported object. A value that only running would give is {"$expression": source}.
	Settings map[string]any `json:"settings,omitempty"`
}

// TestFile is a test that the app already has.
type TestFile struct {
	File      string `json:"file"`
	Framework string `json:"framework,omitempty"`
	// Titles are those of its it(...) and test(...) calls.
	Titles []string `json:"titles,omitempty"`
}

// The kinds of a signal.
const (
	SignalIntent = "intent" // a comment that says the behaviour is meant
	SignalMarker = "marker" // TODO, FIXME and their like
	SignalSmell  = "smell"  // a structure that is often a mistake
)

// Signal is something in the source that calls for a decision, or records one.
type Signal struct {
	Kind string `json:"kind"`
	// Rule is the marker's word or the smell's name.
	Rule string `json:"rule,omitempty"`
	Text string `json:"text"`
	// Says is the decision that its author expressed, if any.
	Says Decision `json:"says,omitempty"`
	File string   `json:"file"`
	Line int      `json:"line"`
	// Code is the statement that it is about, shortened and with secrets masked.
	Code string `json:"code,omitempty"`
	// Symbol is the component or function that it lies in.
	Symbol string `json:"symbol,omitempty"`
	// Routes are the names of the routes that it is tied to.
	Routes []string `json:"routes,omitempty"`
	// Digest changes when the code that it is about does, formatting aside.
	Digest string `json:"digest,omitempty"`
}

// Site is what a crawl saw.
type Site struct {
	URL   string `json:"url"`
	Pages []Page `json:"pages"`
	// Unvisited counts the pages that were found but lay beyond the limit.
	Unvisited int `json:"unvisited"`
	// Avoided are the paths that were left out because they read like an action.
	Avoided []string `json:"avoided,omitempty"`
}

// Page is one visit of a crawl.
type Page struct {
	Path string `json:"path"`
	// Route is the name of the source's route that answers Path, if there is one.
	Route  string `json:"route,omitempty"`
	Status int    `json:"status,omitempty"`
	// RedirectedTo is where the visit ended, if that was elsewhere.
	RedirectedTo  string   `json:"redirectedTo,omitempty"`
	LinkedFrom    string   `json:"linkedFrom,omitempty"`
	ConsoleErrors []string `json:"consoleErrors,omitempty"`
	// MoreConsoleErrors counts those beyond the ones that are listed.
	MoreConsoleErrors int `json:"moreConsoleErrors,omitempty"`
	// File is the repo's static file that has this path, if there is one.
	File string `json:"file,omitempty"`
	// Disagreement says how the visit contradicts the source, if it does.
	Disagreement string `json:"disagreement,omitempty"`
	// Error says why the page could not be visited.
	Error string `json:"error,omitempty"`
}
