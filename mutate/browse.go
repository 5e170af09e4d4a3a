package mutate

import (
	"context"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// List returns the selected entries.
func List(ctx context.Context, options Options) ([]Entry, error) {
	w, err := openWorkspace(ctx, options)
	if err != nil {
		return nil, err
	}
	defer w.close()
	_, selected, err := w.selectEntries(ctx)
	entries := []Entry{}
	for _, entry := range selected {
		entries = append(entries, describe(entry))
	}
	return entries, err
}

// Preview is an entry with the change that it makes.
type Preview struct {
	Result
	// Diff is in unified format. It is empty, and Status is NotApplied, if the entry does not apply.
	Diff string `json:"diff"`
}

// Show returns the change that one entry makes. It compiles nothing, so it sets no status if the entry applies.
func Show(ctx context.Context, options Options, id string) (*Preview, error) {
	w, err := openWorkspace(ctx, Options{Dir: options.Dir, Corpus: options.Corpus, IDs: []string{id}})
	if err != nil {
		return nil, err
	}
	defer w.close()
	_, selected, err := w.selectEntries(ctx)
	if err != nil {
		return nil, err
	}
	return w.preview(w.apply(selected[0]))
}

func (w *workspace) preview(m *mutant) (*Preview, error) {
	preview := &Preview{Result: m.Result}
	if m.Status == NotApplied {
		return preview, nil
	}
	for _, file := range m.entry.Files() {
		source, err := os.ReadFile(w.module.Abs(file))
		if err != nil {
			return nil, err
		}
		_, unified, _ := strings.Cut(string(diff.Diff("a/"+file, source, "b/"+file, m.files[file])), "\n")
		preview.Diff += unified
	}
	return preview, nil
}
