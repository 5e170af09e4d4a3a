package mutate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

func (w *workspace) selectEntries(ctx context.Context) (all, selected []corpus.Entry, err error) {
	if all, err = corpus.Load(w.corpusDir, w.corpusModule()); err != nil {
		return nil, nil, w.pointAtCorpora(err)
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
		if selected, err = w.affected(ctx, selected); err != nil {
			return nil, nil, err
		}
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

// pointAtCorpora adds, to the error for an empty corpus, the modules of the workspace that have one.
func (w *workspace) pointAtCorpora(err error) error {
	for _, dir := range w.module.Dirs() {
		if errors.Is(err, corpus.ErrEmpty) && dir != w.module.Root && exists(filepath.Join(dir, defaultCorpus)) {
			err = fmt.Errorf("%w\n%s has a corpus of its own: name that module with -C", err, corpus.Shorten(dir))
		}
	}
	return err
}

// affected keeps the entries whose outcome the changes since Options.Changed can alter.
func (w *workspace) affected(ctx context.Context, entries []corpus.Entry) (kept []corpus.Entry, err error) {
	changed, err := w.changedSince(ctx, w.options.Changed)
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	keep := make([]bool, len(entries))
	err = w.inParallel(ctx, entries, func(work context.Context, i int) error {
		tagged, err := w.withTags(ctx, entries[i].Tags)
		if err == nil {
			keep[i], err = tagged.dependsOn(work, entries[i], changed)
		}
		return err
	})
	for i, entry := range entries {
		if keep[i] {
			kept = append(kept, entry)
		}
	}
	return kept, err
}

// dependsOn reports whether one of the changed files is the entry itself, a file that it patches, or an input of its test.
func (w *workspace) dependsOn(ctx context.Context, entry corpus.Entry, changed []string) (bool, error) {
	var patched []string
	for _, file := range entry.Files() {
		patched = append(patched, w.module.Abs(file))
	}
	// An entry that is a link changes with the link, and with its target.
	link := filepath.Join(toolchain.Real(filepath.Dir(entry.Path)), filepath.Base(entry.Path))
	own := append([]string{link, toolchain.Real(link)}, patched...)
	if slices.ContainsFunc(own, func(file string) bool { return slices.Contains(changed, file) }) {
		return true, nil
	}
	inputs, err := w.inputs.get(fmt.Sprintf("%q %q", entry.Package, patched), func() (*toolchain.Inputs, error) {
		suite, err := w.suite(ctx, entry.Package)
		if err != nil {
			return nil, err
		}
		return w.unpatched.Inputs(ctx, suite, patched)
	})
	return err == nil && slices.ContainsFunc(changed, inputs.Has), err
}
