package config

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

// NotRun stands in place of the verdict of a page that belongs to another shard.
const NotRun gate.Verdict = "NOT_RUN"

// Report is the one verdict on a file's pages. It is the gate.Worst of theirs.
type Report struct {
	Version int          `json:"version"`
	Verdict gate.Verdict `json:"verdict"`
	// Plan is the same in all shards of one run.
	Plan  string `json:"plan"`
	Shard string `json:"shard,omitempty"`
	// Pages has every page and viewport of the file, those of other shards included.
	Pages []Result `json:"pages"`
	// UnusedAllows covered nothing on any page that they apply to.
	UnusedAllows []Entry `json:"unusedAllows"`
}

// Result is the gate of one page in one viewport.
type Result struct {
	Name    string       `json:"name"`
	Verdict gate.Verdict `json:"verdict"`
	Error   string       `json:"error,omitempty"`
	// Allow holds the entries that apply to the page.
	Allow  []Entry      `json:"allow,omitempty"`
	Report *gate.Report `json:"report,omitempty"`
}

func (r *Report) conclude(partialOK bool) {
	var verdicts []gate.Verdict
	for _, page := range r.Pages {
		if page.Verdict != NotRun {
			verdicts = append(verdicts, page.Verdict)
		}
	}
	if len(verdicts) == 0 || len(verdicts) < len(r.Pages) && !partialOK {
		verdicts = append(verdicts, gate.Incomplete)
	}
	r.Verdict = gate.Worst(verdicts...)
	r.UnusedAllows = unusedAllows(r.Pages)
}

// unusedAllows leaves out an entry that a page without a report might have needed.
func unusedAllows(pages []Result) []Entry {
	unused, needed := []Entry{}, map[string]bool{}
	for _, page := range pages {
		for _, entry := range page.Allow {
			if page.Report == nil || !slices.ContainsFunc(page.Report.UnusedAllows, func(a gate.Allow) bool { return reflect.DeepEqual(a, entry.Allow) }) {
				needed[fmt.Sprint(entry)] = true
			}
		}
	}
	for _, page := range pages {
		for _, entry := range page.Allow {
			if key := fmt.Sprint(entry); !needed[key] {
				needed[key], unused = true, append(unused, entry)
			}
		}
	}
	return unused
}

var shardReports = shard.Format[Report]{
	Command: "clonegate gate --config FILE --shard I/N --json", Version: formatVersion,
	Whole:  func(r *Report) bool { return r.Plan != "" && !slices.ContainsFunc(r.Pages, Result.malformed) },
	Differ: runsDiffer, Parts: pagesGated,
}

func runsDiffer(a, b *Report) string {
	if a.Plan != b.Plan || len(a.Pages) != len(b.Pages) {
		return "files or flags"
	}
	return ""
}

func pagesGated(r *Report) (pages []string) {
	for i, page := range r.Pages {
		// Every shard of a site lists what the site lacks.
		if page.Verdict != NotRun && (page.Report != nil || page.Verdict == gate.NoVerdict) {
			pages = append(pages, fmt.Sprintf("page %d of the config", i+1))
		}
	}
	return pages
}

// Merge joins the JSON reports of a run's shards. A page that none of them gated makes the verdict INCOMPLETE at best.
func Merge(paths ...string) (*Report, error) {
	shards, err := shardReports.Read(paths)
	if err != nil {
		return nil, err
	}
	merged := shards[0]
	merged.Shard = ""
	for _, other := range shards[1:] {
		for i, page := range other.Pages {
			if page.Verdict != NotRun {
				merged.Pages[i] = page
			}
		}
	}
	merged.conclude(false)
	return merged, nil
}

func (r Result) malformed() bool {
	if r.Report == nil {
		return r.Verdict != NotRun && r.Verdict != gate.NoVerdict && (r.Verdict != gate.Incomplete || r.Error == "")
	}
	return r.Verdict != r.Report.Verdict || !slices.Contains([]gate.Verdict{gate.Pass, gate.Fail, gate.Incomplete}, r.Verdict)
}
