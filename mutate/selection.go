package mutate

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
)

func (w *workspace) selectEntries(ctx context.Context) (all, selected []corpus.Entry, err error) {
	if all, err = corpus.Load(w.corpusDir, w.corpusModule()); err != nil {
		return nil, nil, err
	}
	selected = slices.Clone(all)
	if ids := w.options.IDs; len(ids) > 0 {
		for _, id := range ids {
			if !slices.ContainsFunc(all, func(entry corpus.Entry) bool { return entry.ID == id }) {
				return nil, nil, fmt.Errorf("no entry or command is called %q; `mutate list` shows the entries in %s", id, corpus.Shorten(w.corpusDir))
			}
		}
		selected = slices.DeleteFunc(selected, func(entry corpus.Entry) bool { return !slices.Contains(ids, entry.ID) })
	}
	if w.options.Changed != "" {
		changed, err := w.changedSince(ctx, w.options.Changed)
		if err != nil {
			return nil, nil, err
		}
		selected = slices.DeleteFunc(selected, func(entry corpus.Entry) bool {
			return !slices.ContainsFunc(changed, func(file string) bool { return w.affects(file, entry) })
		})
	}
	if w.options.Shard != "" {
		selected, err = shard(selected, w.options.Shard)
	}
	return all, selected, err
}

// affects reports whether file is the entry itself, lies beside a file it patches, or belongs to its test's package.
func (w *workspace) affects(file string, entry corpus.Entry) bool {
	if real, err := filepath.EvalSymlinks(entry.Path); err == nil && real == w.module.Abs(file) {
		return true
	}
	testDir := path.Clean(entry.Package)
	isCode := strings.HasSuffix(file, ".go")
	return file == "go.mod" || isCode && path.Dir(file) == testDir || strings.HasPrefix(file, path.Join(testDir, "testdata")+"/") ||
		slices.ContainsFunc(entry.Files(), func(patched string) bool { return file == patched || isCode && path.Dir(file) == path.Dir(patched) })
}

func shard(entries []corpus.Entry, spec string) (kept []corpus.Entry, err error) {
	before, after, _ := strings.Cut(spec, "/")
	index, _ := strconv.Atoi(before)
	count, _ := strconv.Atoi(after)
	if index < 1 || index > count {
		return nil, fmt.Errorf("--shard %q must be I/N with I from 1 to N, such as 1/4", spec)
	}
	for i, entry := range entries {
		if i%count == index-1 {
			kept = append(kept, entry)
		}
	}
	return kept, nil
}
