package mutate

import (
	"slices"

	"github.com/clonegate/clonegate/gate"
)

const reportVersion = 1

// Status is what became of one entry.
type Status string

// Survived and WrongTest are findings. The five after them mean that the entry was not measured.
const (
	Caught     Status = "CAUGHT"       // the named test passes unpatched and fails patched
	Survived   Status = "SURVIVED"     // no test of the package noticed
	WrongTest  Status = "WRONG_TEST"   // only another test noticed
	NotApplied Status = "NOT_APPLIED"  // find does not match exactly once, or the tests do not build the file
	NotBuilt   Status = "NOT_BUILT"    // the patched code does not compile
	NoSuchTest Status = "NO_SUCH_TEST" // the named test is gone, skipped or pending
	TimedOut   Status = "TIMED_OUT"    // a patched run did not end by itself
	Flaky      Status = "FLAKY"        // the named test failed patched, but not again, or then failed unpatched too
	Applies    Status = "APPLIES"      // from Check only: it applies and compiles; no test ran
)

// IsFinding reports whether s shows a gap in the tests.
func (s Status) IsFinding() bool { return s == Survived || s == WrongTest }

// IsGood reports whether s needs no action.
func (s Status) IsGood() bool { return s == Caught || s == Applies }

// Verdict is that of a corpus with one entry, of status s.
func (s Status) Verdict() gate.Verdict {
	switch {
	case s.IsGood():
		return gate.Pass
	case s.IsFinding():
		return gate.Fail
	}
	return gate.Incomplete
}

// Report is the outcome of a run. Any finding is FAIL. Otherwise any entry that was not measured, or was left out, is INCOMPLETE.
type Report struct {
	Version    int          `json:"version"`
	Verdict    gate.Verdict `json:"verdict"`
	Results    []Result     `json:"results"`
	NotRun     []string     `json:"notRun"` // ids that a filter left out
	DurationMs int64        `json:"durationMs"`
	// Generated is true if the results are mutants that Generate made.
	Generated bool `json:"generated,omitempty"`
	// TimeoutsOK is true if a TimedOut result does not count against the verdict.
	TimeoutsOK bool `json:"timeoutsOk,omitempty"`

	// Module, Revision and Corpus let Merge refuse shards that did not measure the same thing.
	Module   string `json:"module"`
	Revision string `json:"revision,omitempty"`
	Corpus   string `json:"corpus"`
	// Root is the module's directory on this machine. A merged report has none.
	Root string `json:"-"`
}

// Entry describes a known bug and the test that must catch it.
type Entry struct {
	ID      string   `json:"id"`
	Why     string   `json:"why"`
	Path    string   `json:"entry"` // the YAML file
	File    string   `json:"file"`  // of the first patch, from the module's root
	In      string   `json:"in,omitempty"`
	Replace string   `json:"replace"`
	Package string   `json:"package"`
	Expect  string   `json:"expect"`
	Tags    []string `json:"tags,omitempty"`
}

// Result is what became of one entry.
type Result struct {
	Entry
	Status     Status      `json:"status,omitempty"`
	Reason     string      `json:"reason,omitempty"`
	Line       int         `json:"line,omitempty"`     // of Location
	Location   *Location   `json:"location,omitempty"` // where the first patch matched
	CaughtBy   []string    `json:"caughtBy,omitempty"`
	Nearest    []Candidate `json:"nearest,omitempty"`
	Output     string      `json:"output,omitempty"` // of the compiler or the test
	DurationMs int64       `json:"durationMs"`
	// Moved is what Mend rewrote in the entry, or would have if Status were Caught.
	Moved []Move `json:"moved,omitempty"`
	// Generated is nil for an entry of the corpus.
	*Generated
}

// Generated describes a mutant that Generate made.
type Generated struct {
	Operator string `json:"operator"`
	// Before and After are the whole lines that it changes.
	Before string `json:"before"`
	After  string `json:"after"`
	// Reached is false if no test runs its code. Tests counts those that were run with it.
	Reached bool `json:"reached"`
	Tests   int  `json:"tests"`
}

// Move is a change to an entry's file, in or package.
type Move struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Location is a range of a file. Lines and columns count from 1, and the end is exclusive.
type Location struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
}

// Candidate is code that a patch which did not apply may have been meant for.
type Candidate struct {
	File string `json:"file"`
	Line int    `json:"line"`
	In   string `json:"in,omitempty"`
	Text string `json:"text"`
}

// decide sets the verdict of a report whose corpus has the given ids.
func (r *Report) decide(ids []string, partialOK bool) {
	ran := map[string]bool{}
	for _, result := range r.Results {
		ran[result.ID] = true
	}
	r.NotRun = slices.DeleteFunc(append([]string{}, ids...), func(id string) bool { return ran[id] })
	r.Verdict = gate.Pass
	if len(r.NotRun) > 0 && !partialOK {
		r.Verdict = gate.Incomplete
	}
	for _, result := range r.Results {
		if !r.Excuses(result) {
			r.Verdict = gate.Worst(r.Verdict, result.Status.Verdict())
		}
	}
}

// Excuses reports whether the result was not measured, and the user chose to accept that.
func (r *Report) Excuses(result Result) bool { return r.TimeoutsOK && result.Status == TimedOut }
