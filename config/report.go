package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/clonegate/clonegate/gate"
)

// NotRun stands in place of the verdict of a page that belongs to another shard.
const NotRun gate.Verdict = "NOT_RUN"

const maxReportBytes = 256 << 20

// Report is the one verdict on a file's pages. A page with gate.NoVerdict makes that the run's too, unless another failed.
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
	has := func(verdict gate.Verdict) bool {
		return slices.ContainsFunc(r.Pages, func(page Result) bool { return page.Verdict == verdict })
	}
	switch {
	case has(gate.Fail):
		r.Verdict = gate.Fail
	case has(gate.NoVerdict):
		r.Verdict = gate.NoVerdict
	case has(gate.Incomplete), has(NotRun) && !partialOK, !has(gate.Pass):
		r.Verdict = gate.Incomplete
	default:
		r.Verdict = gate.Pass
	}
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

// Merge joins the JSON reports of a run's shards. A page that none of them gated makes the verdict INCOMPLETE at best.
func Merge(paths ...string) (*Report, error) {
	var merged *Report
	for _, path := range paths {
		shard, err := readReport(path)
		if err != nil {
			return nil, err
		}
		if merged == nil {
			merged, shard.Shard = shard, ""
			continue
		}
		if shard.Plan != merged.Plan || len(shard.Pages) != len(merged.Pages) {
			return nil, fmt.Errorf("%s and %s come from different files or flags; merge the shards of one run", paths[0], path)
		}
		for i, page := range shard.Pages {
			if page.Verdict == NotRun {
				continue
			}
			if merged.Pages[i].Verdict != NotRun {
				return nil, fmt.Errorf("%s gates %q a second time; give each shard once, and all with the same N", path, page.Name)
			}
			merged.Pages[i] = page
		}
	}
	if merged == nil {
		return nil, errors.New("there is no report to merge; name each shard's")
	}
	merged.conclude(false)
	return merged, nil
}

func readReport(path string) (*Report, error) {
	data, err := readAtMost(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	var report Report
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &report)
	if report.Version > formatVersion {
		return nil, fmt.Errorf("%s has version %d, and this clonegate reads up to %d; upgrade clonegate", path, report.Version, formatVersion)
	}
	if err != nil || report.Plan == "" || slices.ContainsFunc(report.Pages, Result.malformed) {
		return nil, fmt.Errorf("%s is not a shard's report; save the output of `clonegate gate --config FILE --shard I/N --json` as UTF-8", path)
	}
	return &report, nil
}

func (r Result) malformed() bool {
	if r.Report == nil {
		return r.Verdict != NotRun && r.Verdict != gate.NoVerdict
	}
	return r.Verdict != r.Report.Verdict || !slices.Contains([]gate.Verdict{gate.Pass, gate.Fail, gate.Incomplete}, r.Verdict)
}
