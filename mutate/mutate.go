// Package mutate puts known bugs back into a Go module, one at a time, and checks that the test
// meant for each one fails. It invents no mutants: a corpus of YAML entries lists them.
//
// Patches reach the compiler through an overlay, so the working tree is never written. The module's
// tests do run, with the caller's rights. The go command must be on PATH.
package mutate

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
)

// Options says which entries to use, and how. The zero value runs all of mutations/ in the current module.
type Options struct {
	// Dir is any directory of the module.
	Dir string
	// Corpus is the directory of entries, from Dir. By default it is mutations/ beside go.mod.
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
		return errors.New("--jobs and --timeout cannot be negative")
	}
	_, err := shard.Parse(o.Shard)
	return err
}

// Run applies each selected entry and runs its test. It returns an error, and no verdict, when the
// corpus is malformed, a named test fails unpatched, or ctx is cancelled.
func Run(ctx context.Context, options Options) (*Report, error) {
	return withEntries(ctx, options, func(w *workspace, entries []corpus.Entry) ([]Result, error) {
		if err := w.runBaselines(ctx, entries); err != nil {
			return nil, err
		}
		return w.each(ctx, entries, w.measure)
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
	results, err := work(w, selected)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Version: reportVersion, Results: results, DurationMs: time.Since(start).Milliseconds(),
		Module: w.module.Path, Revision: w.revision(ctx), Corpus: corpus.Digest(all), Root: w.module.Root,
	}
	var ids []string
	for _, entry := range all {
		ids = append(ids, entry.ID)
	}
	// A run of no entry has shown nothing, unless it found that no change affects one.
	report.decide(ids, options.PartialOK && (len(results) > 0 || options.Changed != ""))
	return report, nil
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
