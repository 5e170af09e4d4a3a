package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
)

const (
	maxSingleChanges = 8 // declarations that Record tries to undo alone
	maxIDLength      = 60
)

// Fix names a bug fix to record. Record chooses whatever is left empty.
type Fix struct {
	// Commit is a git revision. If it and Mutant are empty the fix is the uncommitted work.
	Commit string
	// Mutant is the id of one that Generate made, to record in place of a fix.
	Mutant                   string
	ID, Why, Package, Expect string
	// Tags are build tags, which the entry keeps.
	Tags []string
}

// Recording is what became of an attempt to record a fix. The entry was saved only if its Status is Caught.
type Recording struct {
	Preview
	Saved bool `json:"saved"`
	// Kept names the fix's changes that the entry does not undo.
	Kept []string `json:"kept,omitempty"`
}

// Record derives the entry that undoes a fix, finds the test that catches it, and saves it once it is Caught.
func Record(ctx context.Context, options Options, wanted Fix) (*Recording, error) {
	if wanted.Commit != "" && wanted.Mutant != "" {
		return nil, wording.Errorf("give a commit or %v, not both", wording.Setting("mutant"))
	}
	w, err := openTagged(ctx, options, wanted.Tags)
	if err != nil {
		return nil, err
	}
	defer w.close()
	read, name := w.readFix, wanted.Commit
	if wanted.Mutant != "" {
		read, name = w.readMutant, wanted.Mutant
	}
	f, err := read(ctx, name)
	if err != nil {
		return nil, err
	}
	draft, err := w.draft(f, wanted)
	if err != nil {
		return nil, err
	}
	if err := w.checkFree(draft); err != nil {
		return nil, err
	}
	recording, caught, err := w.undo(ctx, f, draft)
	if caught == nil {
		return recording, err
	}
	recording.Saved = true
	return recording, save(caught.entry)
}

// undo tries ways to undo the fix until a test catches one, and returns that mutant. Otherwise it returns the most telling try.
func (w *workspace) undo(ctx context.Context, f *fix, draft corpus.Entry) (best *Recording, caught *mutant, _ error) {
	for _, changes := range w.attempts(ctx, f, draft) {
		// If no test notices the whole bug, none will notice a part of it.
		if best != nil && best.Status == Survived && !slices.ContainsFunc(changes, func(c patch.Change) bool { return c.Removal }) {
			continue
		}
		draft.Patches = f.patches(changes)
		m, err := w.findTest(ctx, f, draft)
		if err != nil {
			return nil, nil, err
		}
		// Half of a change often crashes the other half, which is no bug that the code ever had.
		if f.mined && m.Status == Caught && len(kept(f.changes, changes)) > 0 && panicked.MatchString(m.Output) {
			m.end(NotApplied, "only a part of it can be, and that panics")
		}
		preview, err := w.preview(m)
		if err != nil {
			return nil, nil, err
		}
		recording := &Recording{Preview: *preview, Kept: kept(f.changes, changes)}
		if m.Status == Caught {
			return recording, m, nil
		}
		if recording.Path = ""; best == nil || m.Status.IsFinding() && !best.Status.IsFinding() {
			best = recording
		}
	}
	if best.Status == Survived && len(f.unbuilt) > 0 {
		best.Reason += fmt.Sprintf("; build constraints leave out %s, so it may need build tags", strings.Join(f.unbuilt, ", "))
	}
	return best, nil, nil
}

func save(entry corpus.Entry) error {
	data, err := corpus.Format(entry)
	if err != nil {
		return err
	}
	return corpus.Create(entry.Path, data)
}

// draft returns the entry without its patches.
func (w *workspace) draft(f *fix, wanted Fix) (corpus.Entry, error) {
	first := f.changes[0]
	place := cmp.Or(first.In, first.File)
	entry := corpus.Entry{
		ID:      cmp.Or(wanted.ID, f.id, slug(f.subject), slug("fix in "+place)),
		Why:     cmp.Or(strings.TrimSpace(wanted.Why), f.subject, "Undoes a fix in "+place+"."),
		Package: wanted.Package, Expect: wanted.Expect, Tags: w.tags,
	}
	if err := corpus.CheckID(entry.ID); err != nil {
		return entry, err
	}
	entry.Path = filepath.Join(w.corpusDir, entry.ID+".yaml")
	if entry.Package != "" {
		entry.Patches = first.Patches
		return w.asStored(entry)
	}
	return entry, nil
}

func (w *workspace) checkFree(entry corpus.Entry) error {
	existing, err := corpus.Load(w.corpusDir, w.corpusModule())
	if err != nil && !errors.Is(err, corpus.ErrEmpty) {
		return err
	}
	if exists(entry.Path) || slices.ContainsFunc(existing, func(other corpus.Entry) bool { return other.ID == entry.ID }) {
		return wording.Errorf("the corpus already has an entry called %q; choose another name with %v", entry.ID, wording.Setting("id"))
	}
	return nil
}

// asStored writes and reads an entry in memory, so that what is measured is what would be saved.
func (w *workspace) asStored(entry corpus.Entry) (corpus.Entry, error) {
	expect := entry.Expect
	entry.Expect = cmp.Or(expect, "not found yet")
	data, err := corpus.Format(entry)
	if err == nil {
		entry, err = corpus.Parse(entry.Path, data, w.corpusModule())
	}
	entry.Expect = expect
	return entry, err
}

var panicked = regexp.MustCompile(`(?m)^(panic: |Test Panicked)`)

var notInSlug = regexp.MustCompile(`[^\pL\pN]+`)

func slug(text string) string {
	id := ""
	for word := range strings.FieldsSeq(notInSlug.ReplaceAllString(strings.ToLower(text), " ")) {
		if len(id)+len(word) > maxIDLength {
			break
		}
		id += "-" + word
	}
	return strings.TrimPrefix(id, "-")
}

// attempts lists the sets of changes to try undoing, from the most faithful to the least.
func (w *workspace) attempts(ctx context.Context, f *fix, draft corpus.Entry) (sets [][]patch.Change) {
	applies := func(c patch.Change) bool {
		draft.Patches = c.Patches
		if w.apply(draft).Status != "" {
			return false
		}
		owner, _ := w.owner(ctx, c.Patches[0].File)
		return owner != nil
	}
	live := filter(f.changes, applies)
	isWhole := func(set []patch.Change) bool { return len(kept(f.changes, set)) == 0 }
	if len(live) == 0 || f.wholeOnly() && !isWhole(live) {
		return [][]patch.Change{f.changes}
	}
	edits := filter(live, func(c patch.Change) bool { return !c.Removal })
	interior := filter(live, func(c patch.Change) bool { return c.Interior })
	candidates := [][]patch.Change{edits, live, interior}
	singles := slices.Concat(interior, live)
	for i := range singles {
		candidates = append(candidates, singles[i:i+1])
	}
	for _, set := range candidates {
		tried := slices.ContainsFunc(sets, func(other []patch.Change) bool { return slices.EqualFunc(set, other, sameChange) })
		if len(set) > 0 && !tried && (isWhole(set) || !f.wholeOnly()) && len(sets) < 3+maxSingleChanges {
			sets = append(sets, set)
		}
	}
	return sets
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func sameChange(a, b patch.Change) bool { return a.File == b.File && a.In == b.In }

func kept(all, undone []patch.Change) (names []string) {
	for _, change := range all {
		if !change.Removal && !slices.ContainsFunc(undone, func(other patch.Change) bool { return sameChange(change, other) }) {
			names = append(names, strings.TrimSpace(change.File+" "+change.In))
		}
	}
	return names
}
