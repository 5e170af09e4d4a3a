package mutate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxReportBytes = 256 << 20

// Merge joins the JSON reports of shards into one. Its verdict is worked out afresh, and is PASS
// only if the shards cover the whole corpus, or partialOK is set.
func Merge(paths []string, partialOK bool) (*Report, error) {
	if len(paths) == 0 {
		return nil, errors.New("name the shards' JSON reports")
	}
	var merged *Report
	var ids []string
	source := map[string]string{}
	for _, path := range paths {
		shard, err := readReport(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if merged == nil {
			merged = &Report{Version: reportVersion, Results: []Result{}, Module: shard.Module, Revision: shard.Revision, Corpus: shard.Corpus}
		}
		if shard.Module != merged.Module || shard.Revision != merged.Revision || shard.Corpus != merged.Corpus {
			return nil, fmt.Errorf("%s and %s come from different modules, commits or corpora; run every shard on one checkout", paths[0], path)
		}
		for _, result := range shard.Results {
			if other, twice := source[result.ID]; twice {
				return nil, fmt.Errorf("%q is in both %s and %s; give each shard once", result.ID, other, path)
			}
			source[result.ID] = path
		}
		ids = append(ids, shard.NotRun...)
		merged.Results = append(merged.Results, shard.Results...)
		merged.DurationMs += shard.DurationMs
	}
	slices.SortFunc(merged.Results, func(a, b Result) int { return strings.Compare(a.ID, b.ID) })
	slices.Sort(ids)
	merged.decide(slices.Compact(ids), partialOK)
	return merged, nil
}

func readReport(path string) (*Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	// PowerShell's > writes UTF-16, or a byte order mark.
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxReportBytes), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var header struct {
		Version int
		Error   string
	}
	var report Report
	_ = json.Unmarshal(data, &header)
	switch err := json.Unmarshal(data, &report); {
	case header.Version > reportVersion:
		return nil, fmt.Errorf("report version %d is newer than this mutate reads (%d); upgrade mutate", header.Version, reportVersion)
	case header.Error != "":
		return nil, fmt.Errorf("this shard could not run: %s", excerpt(header.Error))
	case err != nil:
		return nil, fmt.Errorf("not a report of at most 256 MiB from `mutate --json`: %w", err)
	case report.Version < 1 || report.Corpus == "" || report.NotRun == nil || len(report.Results)+len(report.NotRun) == 0:
		return nil, errors.New("not a report from `mutate --json`")
	}
	for _, result := range report.Results {
		if !slices.Contains([]Status{Caught, Survived, WrongTest, NotApplied, NotBuilt, NoSuchTest, TimedOut}, result.Status) {
			return nil, fmt.Errorf("%q has the status %q, which a run does not give; merge reports of `mutate`, not of `mutate check`", result.ID, result.Status)
		}
	}
	return &report, nil
}
