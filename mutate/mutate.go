// Package mutate puts known bugs back into a Go module, one at a time, and checks that the test
// meant for each one fails. A corpus of YAML entries lists them. Generate makes up small bugs instead.
//
// Patches reach the compiler through an overlay, so the working tree is never written. The module's
// tests do run, with the caller's rights. The go command must be on PATH.
package mutate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
)

// Options says which entries to use, and how. The zero value runs all of mutations/ in the current module.
type Options struct {
	// Dir is any directory of the module, or of the workspace.
	Dir string
	// Corpus is the directory of entries, from Dir. By default it is mutations/ beside go.mod, or else beside go.work.
	Corpus string

	// IDs keeps only these entries.
	IDs []string
	// Changed keeps only the entries that changes since this git revision could affect.
	Changed string
	// Shard keeps only the I-th of every N entries. It is written "I/N", with I from 1.
	Shard string
	// PartialOK lets a run pass although it left entries out.
	PartialOK bool

	// Jobs is how many entries are in hand at once; by default one for each CPU, up to 8.
	Jobs int
	// Timeout limits each patched test run. By default it follows from the unpatched run's time.
	Timeout time.Duration
}

// Validate finds what is wrong with o whatever the module holds.
func (o Options) Validate() error {
	if o.Jobs < 0 || o.Timeout < 0 {
		return wording.Errorf("%v and %v cannot be negative", wording.Setting("jobs"), wording.Setting("timeout"))
	}
	_, err := shard.Parse(o.Shard)
	return err
}

// Run applies each selected entry and runs its test. It returns an error, and no verdict, when the
// corpus is malformed, a named test fails unpatched, or ctx is cancelled.
func Run(ctx context.Context, options Options) (*Report, error) {
	return withEntries(ctx, options, func(w *workspace, entries []corpus.Entry) ([]Result, error) {
		shared, err := w.share(ctx, entries)
		if err != nil {
			return nil, err
		}
		if err := w.runBaselines(ctx, shared, entries); err != nil {
			return nil, err
		}
		return w.each(ctx, entries, shared.measure)
	})
}

func withEntries(ctx context.Context, options Options, work func(*workspace, []corpus.Entry) ([]Result, error)) (*Report, error) {
	start := time.Now()
	w, err := openWorkspace(ctx, options)
	if err != nil {
		return nil, err
	}
	defer w.close()
	all, selected, err := w.selectEntries(ctx)
	if err != nil {
		return nil, err
	}
	results := []Result{}
	for _, group := range byTags(selected) {
		tagged, err := w.withTags(ctx, group[0].Tags)
		if err != nil {
			return nil, err
		}
		found, err := work(tagged, group)
		if err != nil {
			return nil, err
		}
		results = append(results, found...)
	}
	slices.SortFunc(results, func(a, b Result) int { return strings.Compare(a.ID, b.ID) })
	report := w.report(ctx, start, results, corpus.Digest(all))
	var ids []string
	for _, entry := range all {
		ids = append(ids, entry.ID)
	}
	// A run of no entry has shown nothing, unless it found that no change affects one.
	report.decide(ids, options.PartialOK && (len(results) > 0 || options.Changed != ""))
	return report, nil
}

// byTags groups the entries that are built with the same tags.
func byTags(entries []corpus.Entry) (groups [][]corpus.Entry) {
	for _, entry := range entries {
		i := slices.IndexFunc(groups, func(group []corpus.Entry) bool { return slices.Equal(group[0].Tags, entry.Tags) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], entry)
	}
	return groups
}

// report has no verdict yet.
func (w *workspace) report(ctx context.Context, start time.Time, results []Result, digest string) *Report {
	return &Report{
		Version: reportVersion, Results: results, DurationMs: time.Since(start).Milliseconds(),
		Module: cmp.Or(w.module.Path, "go.work"), Revision: w.revision(ctx), Corpus: digest, Root: w.module.Root,
	}
}

// each judges the entries in parallel, and returns their results in the entries' order.
func (w *workspace) each(ctx context.Context, entries []corpus.Entry, judge func(context.Context, corpus.Entry) (*mutant, error)) ([]Result, error) {
	results := make([]Result, len(entries))
	var done atomic.Int64
	err := w.inParallel(ctx, entries, func(ctx context.Context, i int) error {
		start := time.Now()
		progress.Report(ctx, "%d of %d done; %s", done.Load(), len(entries), entries[i].ID)
		m, err := judge(ctx, entries[i])
		if err != nil {
			return err
		}
		results[i] = m.Result
		results[i].DurationMs = time.Since(start).Milliseconds()
		progress.Report(ctx, "%d of %d done; %s is %s", done.Add(1), len(entries), entries[i].ID, results[i].Status)
		return nil
	})
	return results, err
}
