package mutate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

var shardReports = shard.Format[Report]{Command: "mutate --json", Version: reportVersion, Whole: isOfARun, Differ: runsDiffer, Parts: entriesRun}

// isOfARun is false for the report of a check too, in which no test ran.
func isOfARun(r *Report) bool {
	statuses := []Status{Caught, Survived, WrongTest, NotApplied, NotBuilt, NoSuchTest, TimedOut, Flaky}
	return r.Corpus != "" && r.NotRun != nil && len(r.Results)+len(r.NotRun) > 0 &&
		!slices.ContainsFunc(r.Results, func(result Result) bool { return !slices.Contains(statuses, result.Status) })
}

func runsDiffer(a, b *Report) string {
	if a.Module != b.Module || a.Revision != b.Revision || a.Corpus != b.Corpus {
		return "modules, commits or corpora"
	}
	return ""
}

func entriesRun(r *Report) (ids []string) {
	for _, result := range r.Results {
		ids = append(ids, strconv.Quote(result.ID))
	}
	return ids
}

// Merge joins the JSON reports of shards into one. Its verdict is worked out afresh, and is PASS
// only if the shards cover the whole corpus, or partialOK is set.
func Merge(paths []string, partialOK bool) (*Report, error) {
	shards, err := shardReports.Read(paths)
	if err != nil {
		return nil, err
	}
	merged := &Report{Version: reportVersion, Results: []Result{}, Module: shards[0].Module, Revision: shards[0].Revision, Corpus: shards[0].Corpus}
	merged.Generated = shards[0].Generated
	merged.TimeoutsOK = !slices.ContainsFunc(shards, func(part *Report) bool { return !part.TimeoutsOK })
	var ids []string
	for _, part := range shards {
		ids = append(ids, part.NotRun...)
		merged.Results = append(merged.Results, part.Results...)
		merged.DurationMs += part.DurationMs
	}
	slices.SortFunc(merged.Results, func(a, b Result) int { return strings.Compare(a.ID, b.ID) })
	slices.Sort(ids)
	// Only a shard knows whether it was right to run nothing.
	allPassed := !slices.ContainsFunc(shards, func(part *Report) bool { return part.Verdict != gate.Pass })
	merged.decide(slices.Compact(ids), partialOK && (len(merged.Results) > 0 || allPassed))
	return merged, nil
}
