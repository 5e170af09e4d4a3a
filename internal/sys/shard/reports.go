package shard

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

// MaxReportBytes bounds the file of one report.
const MaxReportBytes = 256 << 20

// Format describes the JSON reports, of type R, that the shards of one command write.
type Format[R any] struct {
	// Command is what writes one.
	Command string
	// Version is the newest that can be read.
	Version int
	// Whole is false for JSON that is not such a report.
	Whole func(*R) bool
	// Differ names what shows two reports to be of different runs, such as "commits", or is empty.
	Differ func(a, b *R) string
	// Parts names what the report's shard ran, which no other may have.
	Parts func(*R) []string
}

// Read returns the reports in paths, if all are whole, come from one run, and have no part in common.
// What a part that none has means for the verdict is left to the caller.
func (f Format[R]) Read(paths []string) ([]*R, error) {
	if len(paths) == 0 {
		return nil, errors.New("there is no report to merge; name each shard's, and check that their jobs ran and uploaded them")
	}
	var reports []*R
	source := map[string]string{}
	for _, path := range paths {
		data, err := textfile.Read(path, MaxReportBytes)
		if err != nil {
			return nil, err
		}
		report, err := f.decode(data)
		if err != nil {
			return nil, fmt.Errorf("%s %w", path, err)
		}
		reports = append(reports, report)
		if what := f.Differ(reports[0], report); what != "" {
			return nil, fmt.Errorf("%s and %s come from different %s; merge the shards of one run", paths[0], path, what)
		}
		for _, part := range f.Parts(report) {
			if other, twice := source[part]; twice {
				return nil, fmt.Errorf("%s is in both %s and %s; give each shard once, and all with the same N", part, other, path)
			}
			source[part] = path
		}
	}
	return reports, nil
}

// decode reads one report. Its errors complete a sentence that starts with the file's name.
func (f Format[R]) decode(data []byte) (*R, error) {
	// These are read alone first, because a newer report may have another shape.
	var header struct {
		Version int
		Error   string
	}
	_ = json.Unmarshal(data, &header)
	report := new(R)
	switch {
	case header.Version > f.Version:
		return nil, fmt.Errorf("has format version %d, and this release reads up to %d; upgrade clonegate", header.Version, f.Version)
	case header.Error != "":
		cause, _, _ := strings.Cut(header.Error, "\n")
		return nil, fmt.Errorf("is of a shard that could not run: %.300q; run that again", cause)
	case header.Version < 1 || json.Unmarshal(data, report) != nil || !f.Whole(report):
		return nil, fmt.Errorf("is not a shard's report, or is cut short; give what `%s` writes", f.Command)
	}
	return report, nil
}
