package rebuild

// Result describes a package that was written.
type Result struct {
	OutputDir string `json:"outputDir"`
	// Complete is set when nothing is unproven and every page was captured.
	// It is never set for a package without tests.
	Complete     bool `json:"complete"`
	Contracts    int  `json:"contracts"`
	VisibleTests int  `json:"visibleTests"`
	HeldOutTests int  `json:"heldOutTests"`
	// MutationsChecked counts the mutants in code that a route reaches, and MutationsKilled those that a test noticed.
	MutationsChecked int     `json:"mutationsChecked"`
	MutationsKilled  int     `json:"mutationsKilled"`
	MutationSeconds  float64 `json:"mutationSeconds"`
	// Survivors are the other mutants: changes that a rebuild could make unnoticed, or that change nothing.
	Survivors []Mutant `json:"survivors"`
	// WeakTests killed no mutant, and UnrunnableTests failed on the original. Both are in tests/weak.
	WeakTests       []Test `json:"weakTests"`
	UnrunnableTests []Test `json:"unrunnableTests"`
	// Unproven are the routes that no trusted test saw succeed, and the lists that none saw filled. Each rules out a PASS.
	Unproven []Gap `json:"unproven"`
	// DeniedWrites are the paths outside its copy that the app, or a mutant of it, tried to write.
	DeniedWrites []string `json:"deniedWrites"`
	// UntestedRoutes have no trusted visible test. Gaps are what is not tested about the others.
	UntestedRoutes []Gap `json:"untestedRoutes"`
	Gaps           []Gap `json:"gaps"`
	CapturedPages  int   `json:"capturedPages"`
	SkippedPages   []Gap `json:"skippedPages"`
	// PageVisionFallbacks are the pages that the vision model was to classify and did not. VisionSeconds is the time that it added.
	PageVisionFallbacks []Gap   `json:"pageVisionFallbacks,omitempty"`
	VisionSeconds       float64 `json:"visionSeconds,omitempty"`
	Warning             string  `json:"warning,omitempty"`
}

// Mutant is a change to the original's source that no test noticed.
type Mutant struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Kind string `json:"kind"`
	// Code is what the source has, and Becomes what the mutant has.
	Code    string `json:"code"`
	Becomes string `json:"becomes"`
	// Outcome is "survived" or "did not start".
	Outcome string `json:"outcome"`
}

// Test names a generated test.
type Test struct {
	File string `json:"file"`
	Name string `json:"name"`
	// Message says why it failed.
	Message string `json:"message,omitempty"`
}

// Gap is something that was not done for a route.
type Gap struct {
	Route  string `json:"route"`
	Reason string `json:"reason"`
}
