package suite

import (
	"slices"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

// Version is that of the JSON form of a Result.
const Version = 1

// Result is the verdict on a run, or on the merged shards of one.
type Result struct {
	Version int          `json:"version"`
	Verdict gate.Verdict `json:"verdict"`
	// Shard is set if this is only a part of the run.
	Shard shard.Shard `json:"shard,omitzero"`
	// Revision is the git commit that was tested, if there is one.
	Revision string    `json:"revision,omitempty"`
	Packages []Package `json:"packages"`
	// Problems are the reasons for no verdict that belong to no one package.
	Problems []string `json:"problems,omitempty"`
}

// Package is what the tests of one package showed.
type Package struct {
	Path    string       `json:"path"`
	Verdict gate.Verdict `json:"verdict"`
	Specs   []Spec       `json:"specs"`
	// Elsewhere names the specs that were left to other shards.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Problems are the reasons for no verdict that belong to no one spec, such as a build error.
	Problems []string `json:"problems,omitempty"`
}

// Spec is a Ginkgo spec, a failed suite node or a plain Go test.
type Spec struct {
	Name string `json:"name"`
	// Verdict is PASS for a spec that got what it expected, whatever its checks gave. A skipped spec has none.
	Verdict    gate.Verdict `json:"verdict,omitempty"`
	Skipped    bool         `json:"skipped,omitempty"`
	DurationMs int64        `json:"durationMs"`
	Message    string       `json:"message,omitempty"`
	Location   string       `json:"location,omitempty"`
	Checks     []Check      `json:"checks,omitempty"`
}

func (s Spec) failed() bool { return !s.Skipped && s.Verdict != gate.Pass }

// Check is the report entry that one run of the gate attaches to its spec.
type Check struct {
	Target   string        `json:"target"`
	Verdict  gate.Verdict  `json:"verdict"`
	Summary  string        `json:"summary"`
	Coverage gate.Coverage `json:"coverage,omitzero"`
	// NothingFound names the dimensions of Coverage that had nothing to count.
	NothingFound []string `json:"nothingFound,omitempty"`
	// Archive is the archive that was captured or compared with, and Artefacts the directory of the reports.
	Archive   string `json:"archive,omitempty"`
	Artefacts string `json:"artefacts,omitempty"`
}

// WithoutVerdict is the result of a run that cause kept from judging any package.
func WithoutVerdict(cause error) *Result {
	result := &Result{Problems: []string{cause.Error()}}
	result.Settle()
	return result
}

// ExitCode is 0 for PASS, 1 for FAIL, 2 for INCOMPLETE and 3 for no verdict.
func (r *Result) ExitCode() int { return r.Verdict.ExitCode() }

// Settle works out the verdicts of the packages and of the whole from the specs.
func (r *Result) Settle() {
	r.Version, r.Verdict = Version, gate.Pass
	if r.Packages == nil {
		r.Packages = []Package{}
	}
	if len(r.Packages) == 0 && len(r.Problems) == 0 {
		r.Problems = []string{"no package has any test; name the packages that hold the specs, such as ./..."}
	}
	for i := range r.Packages {
		r.Packages[i].Settle()
		r.Verdict = gate.Worst(r.Verdict, r.Packages[i].Verdict)
	}
	if len(r.Problems) > 0 {
		r.Verdict = gate.Worst(r.Verdict, gate.NoVerdict)
	}
}

// The problems of a package in which the specs did not run.
const (
	RanNoSpec = "it ran no spec; check the filters, and that no spec is skipped or pending by mistake"
	Focused   = "a focused spec kept the others from running; remove the F from FIt or FDescribe"
	DryRun    = "it was a dry run, which runs no spec"
)

// Settle works out the package's verdict from its specs.
func (p *Package) Settle() {
	if p.Specs == nil {
		p.Specs = []Spec{}
	}
	if !p.ranAny() && len(p.Elsewhere) == 0 && len(p.Problems) == 0 {
		p.Problems = []string{RanNoSpec}
	}
	p.Verdict = gate.Pass
	for _, spec := range p.Specs {
		if !spec.Skipped {
			p.Verdict = gate.Worst(p.Verdict, spec.Verdict)
		}
	}
	if len(p.Problems) > 0 {
		p.Verdict = gate.Worst(p.Verdict, gate.NoVerdict)
	}
}

func (p *Package) ranAny() bool {
	return slices.ContainsFunc(p.Specs, func(s Spec) bool { return !s.Skipped })
}

// Add takes in another part of the same package.
func (p *Package) Add(part Package) {
	p.Specs = append(p.Specs, part.Specs...)
	p.Elsewhere = append(p.Elsewhere, part.Elsewhere...)
	p.Problems = append(p.Problems, part.Problems...)
}
