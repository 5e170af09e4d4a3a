package mutate

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/shard"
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
	part, err := shard.Parse(w.options.Shard)
	if err != nil {
		return nil, nil, err
	}
	var taken []corpus.Entry
	for i, entry := range selected {
		if part.Takes(uint64(i)) {
			taken = append(taken, entry)
		}
	}
	return all, taken, nil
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
