package pass

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/landing"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/traffic"
)

// Result is what a pass observed.
type Result struct {
	drive.Observed
	// Name and Conditions are the journey's, and Actions its steps.
	Name, Variant string
	Conditions    []archive.Action
	Actions       []archive.Action
	Address       string
	Browser       string
	Checkpoints   []evidence.Checkpoint
	Refusals      []archive.Refusal
	Reach         archive.Reach
	Traffic       []traffic.Record
	// Files are the code and data that it was served, and Coverage what ran of them, if that was counted.
	Files    []*source.File
	Coverage *source.Coverage
	// Stopped is why the drive ended early: a *drive.BudgetError or drive.ErrCrashed.
	Stopped error
	// Used are the settings that the pass ran with.
	Used        archive.Settings
	DeclaresMap bool
	Landing     landing.Landing
	// Replayed is true if an archive answered in place of the side.
	Replayed bool
	// Secrets are those that the pass met. The rest still holds them, except in what WithoutSecrets returns.
	Secrets *redact.Secrets

	// settings are those that the page saw, in a pass that records.
	settings archive.Settings
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Scheme + "://" + parsed.Host
}

func local(origin, address string) string {
	if rest, own := strings.CutPrefix(address, origin+"/"); own {
		return "/" + rest
	}
	return address
}

// Local writes an address for a report: without the side's own origin, and without secrets.
func (r *Result) Local(address string) string { return local(originOf(r.Address), redact.URL(address)) }

// Page is where the journey starts.
func (r *Result) Page() string { return cmp.Or(r.Local(r.Address), "/") }

// StepsInWords describes the conditions and the steps, with what was typed unless it is a password.
func (r *Result) StepsInWords() []string {
	words := []string{}
	for _, step := range slices.Concat(r.Conditions, r.Actions) {
		step.Scripted = false
		words = append(words, r.Secrets.Replace(explore.Describe(step)))
	}
	return words
}

// DidAll is true if each step could be done.
func (r *Result) DidAll() bool {
	return r.Stopped == nil && !slices.ContainsFunc(r.Checkpoints, func(c evidence.Checkpoint) bool { return c.Outcome != evidence.Performed })
}

// CoverageAt returns what ran on the way to one checkpoint, or nil.
func (r *Result) CoverageAt(checkpoint int) *source.Coverage {
	if r.Coverage == nil || checkpoint < 0 {
		return nil
	}
	return r.Coverage.Only(r.Checkpoints[checkpoint].Runs)
}

func sameHeaderFacts(a, b evidence.Checkpoint) bool {
	isOther := func(f evidence.Fact) bool { return f.Kind != "header" }
	return slices.Equal(slices.DeleteFunc(slices.Clone(a.Facts), isOther), slices.DeleteFunc(slices.Clone(b.Facts), isOther))
}
