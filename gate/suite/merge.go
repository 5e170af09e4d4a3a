package suite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

var shardResults = shard.Format[Result]{
	Command: "clonegate suite --report FILE", Version: Version,
	Whole:  func(r *Result) bool { return r.Packages != nil && (r.Shard == shard.Shard{} || r.Shard.Valid()) },
	Differ: runsDiffer,
	Parts:  func(r *Result) []string { return []string{"shard " + cmp.Or(r.Shard.String(), "1/1")} },
}

func runsDiffer(a, b *Result) string {
	switch {
	case a.Shard.Total != b.Shard.Total:
		return "numbers of shards"
	case a.Revision != b.Revision:
		return "commits"
	}
	return ""
}

// Merge gives one verdict for the results that a run's shards wrote to paths. Files that cannot be merged give none.
// A missing shard, or a spec that no shard ran, is a part without a verdict.
func Merge(paths []string) *Result {
	shards, err := shardResults.Read(paths)
	if err != nil {
		return WithoutVerdict(err)
	}
	slices.SortFunc(shards, func(a, b *Result) int { return a.Shard.Index - b.Shard.Index })
	merged := &Result{Problems: missingShards(shards)}
	// A shard that ended early has a problem of its own, which explains what it lacks.
	whole := len(merged.Problems) == 0 && !slices.ContainsFunc(shards, func(r *Result) bool { return len(r.Problems) > 0 })
	parts := map[string][]Package{}
	for _, shard := range shards {
		merged.Revision = shard.Revision
		merged.Problems = append(merged.Problems, shard.Problems...)
		for _, p := range shard.Packages {
			parts[p.Path] = append(parts[p.Path], p)
		}
	}
	for path, all := range parts {
		p := mergePackage(path, all)
		if whole && len(all) < len(shards) {
			p.Problems = append(p.Problems, "not every shard ran this package; give all shards the same packages")
		} else if whole && len(p.Elsewhere) > 0 && !slices.ContainsFunc(p.Specs, Spec.failed) {
			p.Problems = append(p.Problems, fmt.Sprintf("no shard ran %q; give all shards the same code and filters", p.Elsewhere[0]))
		}
		merged.Packages = append(merged.Packages, p)
	}
	slices.SortFunc(merged.Packages, func(a, b Package) int { return cmp.Compare(a.Path, b.Path) })
	merged.Settle()
	return merged
}

func missingShards(shards []*Result) (problems []string) {
	total := shards[0].Shard.Total
	for index := 1; index <= total; index++ {
		if !slices.ContainsFunc(shards, func(r *Result) bool { return r.Shard.Index == index }) {
			problems = append(problems, fmt.Sprintf("shard %d/%d is missing; run it, and give its report too", index, total))
		}
	}
	return problems
}

// mergePackage lists once, with its worst result, a test that several shards ran. Elsewhere keeps what none did.
func mergePackage(path string, parts []Package) Package {
	merged := Package{Path: path}
	// Two specs of one shard may have the same name, and are told apart by their order.
	type identity struct {
		name   string
		repeat int
	}
	at, ran := map[identity]int{}, map[string]bool{}
	for _, part := range parts {
		repeats := map[string]int{}
		for _, spec := range part.Specs {
			id := identity{spec.Name, repeats[spec.Name]}
			repeats[spec.Name]++
			// A spec that skipped itself gives a reason, and one that a filter or --fail-fast left out does not.
			ran[spec.Name] = ran[spec.Name] || !spec.Skipped || spec.Message != ""
			if i, seen := at[id]; !seen {
				at[id] = len(merged.Specs)
				merged.Specs = append(merged.Specs, spec)
			} else if old := merged.Specs[i]; !spec.Skipped && (old.Skipped || gate.Worst(old.Verdict, spec.Verdict) != old.Verdict) {
				merged.Specs[i] = spec
			}
		}
		merged.Add(Package{Elsewhere: part.Elsewhere, Problems: part.Problems})
	}
	slices.Sort(merged.Problems)
	slices.Sort(merged.Elsewhere)
	merged.Problems = slices.Compact(merged.Problems)
	merged.Elsewhere = slices.DeleteFunc(slices.Compact(merged.Elsewhere), func(name string) bool { return ran[name] })
	return merged
}
