package suite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clonegate/clonegate/internal/shard"
)

const maxResultBytes = 256 << 20

// ReadResult reads what `clonegate suite --report` wrote.
func ReadResult(path string) (*Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// PowerShell's redirection writes UTF-16 with a byte order mark.
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxResultBytes+1))
	if err != nil {
		return nil, err
	}
	result, err := decodeResult(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return result, nil
}

func decodeResult(data []byte) (*Result, error) {
	if len(data) > maxResultBytes {
		return nil, fmt.Errorf("is over the limit of %d MiB", maxResultBytes>>20)
	}
	var result Result
	err := json.Unmarshal(bytes.TrimSpace(data), &result)
	switch {
	case result.Version > Version:
		return nil, fmt.Errorf("has format version %d, and this clonegate reads %d; upgrade it", result.Version, Version)
	case err != nil || result.Version < 1 || result.Packages == nil || result.Shard != shard.Shard{} && !result.Shard.Valid():
		return nil, fmt.Errorf("is not a whole result of version %d; give the files that `clonegate suite --report` wrote", Version)
	}
	return &result, nil
}

// MergeFiles is Merge for the results in files. A file that cannot be read leaves no verdict.
func MergeFiles(paths []string) *Result {
	var shards []*Result
	var unread []string
	for _, path := range paths {
		if shard, err := ReadResult(path); err != nil {
			unread = append(unread, err.Error())
		} else {
			shards = append(shards, shard)
		}
	}
	merged := Merge(shards)
	merged.Problems = append(unread, merged.Problems...)
	merged.Settle()
	return merged
}

// Merge gives one verdict for the shards of a run. It is none unless each shard is
// there once, all come from one commit, and every spec that one left out was run by another.
func Merge(shards []*Result) *Result {
	merged := &Result{}
	shards = slices.SortedStableFunc(slices.Values(shards), func(a, b *Result) int { return a.Shard.Index - b.Shard.Index })
	merged.Problems = checkShards(shards)
	whole := len(merged.Problems) == 0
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

func checkShards(shards []*Result) (problems []string) {
	if len(shards) == 0 {
		return []string{"there is no shard to merge; check that the shards' jobs ran and uploaded their reports"}
	}
	first, seen := shards[0], map[int]int{}
	for _, shard := range shards {
		seen[max(shard.Shard.Index, 1)]++
		switch {
		case shard.Shard.Total != first.Shard.Total:
			return []string{"the reports come from runs that were split in different ways; merge those of one run"}
		case shard.Revision != first.Revision:
			return []string{fmt.Sprintf("the reports come from different commits, %q and %q; merge those of one run", first.Revision, shard.Revision)}
		}
	}
	total := max(first.Shard.Total, 1)
	for index := 1; index <= total; index++ {
		if seen[index] == 0 {
			problems = append(problems, fmt.Sprintf("shard %d/%d is missing; run it, and give its report too", index, total))
		} else if seen[index] > 1 {
			problems = append(problems, fmt.Sprintf("shard %d/%d was given %d times; give each once", index, total, seen[index]))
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
			} else if old := merged.Specs[i]; !spec.Skipped && (old.Skipped || Worst(old.Verdict, spec.Verdict) != old.Verdict) {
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
