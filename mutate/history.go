package mutate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/patch"
)

// History is what became of each commit of a range, from the oldest.
type History struct {
	Version  int              `json:"version"`
	Recorded []RecordedCommit `json:"recorded"`
	Skipped  []SkippedCommit  `json:"skipped"`
}

// RecordedCommit is a commit that a test misses when it is undone, and the entry that was saved for it.
type RecordedCommit struct {
	Entry
	Commit string `json:"commit"`
	// Kept names the commit's changes that the entry does not undo.
	Kept []string `json:"kept,omitempty"`
}

// SkippedCommit is a commit that gave no entry. It has no Status if there was nothing to measure.
type SkippedCommit struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Status  Status `json:"status,omitempty"`
	Reason  string `json:"reason"`
}

// Verdict is PASS if a commit was recorded. Otherwise it is FAIL if no test noticed one being undone,
// INCOMPLETE if none could be measured, and no verdict if none had anything to undo.
func (h *History) Verdict() gate.Verdict {
	has := func(is func(Status) bool) bool {
		return slices.ContainsFunc(h.Skipped, func(commit SkippedCommit) bool { return is(commit.Status) })
	}
	switch {
	case len(h.Recorded) > 0:
		return gate.Pass
	case has(Status.IsFinding):
		return gate.Fail
	case has(func(status Status) bool { return status != "" }):
		return gate.Incomplete
	}
	return gate.NoVerdict
}

// miner records the commits of a range.
type miner struct {
	w      *workspace
	wanted Fix

	mu   sync.Mutex          // guards the rest
	ids  map[string]bool     // of the corpus
	bugs map[[32]byte]string // the id of each entry, by the files that it makes
}

// RecordRange records each commit of a range A..B whose undoing, in the working tree, fails a test.
// wanted.Commit is the range; only Package and Tags may be set with it. An entry is saved as soon as it is Caught.
func RecordRange(ctx context.Context, options Options, wanted Fix) (*History, error) {
	if wanted.ID != "" || wanted.Why != "" || wanted.Expect != "" || wanted.Mutant != "" {
		return nil, wording.Errorf("%v, %v, %v and %v are for one entry, not for a range of commits",
			wording.Setting("id"), wording.Setting("why"), wording.Setting("expect"), wording.Setting("mutant"))
	}
	w, err := openTagged(ctx, options, wanted.Tags)
	if err != nil {
		return nil, err
	}
	defer w.close()
	commits, err := w.commitsIn(ctx, wanted.Commit)
	if err != nil {
		return nil, err
	}
	m, err := w.newMiner(wanted)
	if err != nil {
		return nil, err
	}
	recorded, skipped := make([]*RecordedCommit, len(commits)), make([]SkippedCommit, len(commits))
	order := make([]int, len(commits))
	for i := range order {
		order[i] = i
	}
	var done atomic.Int64
	err = w.inOrder(ctx, order, func(work context.Context, i int) (err error) {
		skipped[i] = SkippedCommit{Commit: commits[i].hash, Subject: commits[i].subject}
		recorded[i], err = m.record(progress.With(work, func(string) {}), commits[i], &skipped[i])
		progress.Report(ctx, "%d of %d commits done", done.Add(1), len(commits))
		return err
	})
	if err != nil {
		return nil, err
	}
	history := &History{Version: reportVersion, Recorded: []RecordedCommit{}, Skipped: []SkippedCommit{}}
	for i := range commits {
		if recorded[i] != nil {
			history.Recorded = append(history.Recorded, *recorded[i])
		} else {
			history.Skipped = append(history.Skipped, skipped[i])
		}
	}
	return history, nil
}

func (w *workspace) newMiner(wanted Fix) (*miner, error) {
	existing, err := corpus.Load(w.corpusDir, w.corpusModule())
	if err != nil && !errors.Is(err, corpus.ErrEmpty) {
		return nil, err
	}
	m := &miner{w: w, wanted: wanted, ids: map[string]bool{}, bugs: map[[32]byte]string{}}
	for _, entry := range existing {
		m.ids[entry.ID] = true
		if applied := w.apply(entry); applied.Status == "" {
			m.bugs[applied.digest()] = entry.ID
		}
	}
	return m, nil
}

// digest is the same for entries that make the same files, but for spacing.
func (m *mutant) digest() [32]byte {
	words := map[string][]string{}
	for file, source := range m.files {
		words[file] = strings.Fields(string(source))
	}
	return sha256.Sum256(fmt.Append(nil, words))
}

// record returns nil if the commit gives no entry, and then says why in skipped.
func (m *miner) record(ctx context.Context, c commit, skipped *SkippedCommit) (*RecordedCommit, error) {
	switch {
	case c.parents > 1:
		skipped.Reason = "it is a merge; the commits that it brought in are judged one by one"
		return nil, nil
	case c.parents == 0:
		skipped.Reason = "it has no parent here to compare it with"
		return nil, nil
	}
	f, err := m.w.readFix(ctx, c.hash)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, errNothingToUndo):
		skipped.Reason = "it " + errNothingToUndo.Error()
		return nil, nil
	case err != nil:
		skipped.Status, skipped.Reason = NotApplied, err.Error()
		return nil, nil
	}
	f.mined, f.known = true, m.known
	draft, err := m.w.draft(f, m.wanted)
	if err != nil {
		return nil, err
	}
	recording, found, err := m.w.undo(ctx, f, draft)
	if red, isRed := errors.AsType[redBaseline](err); isRed {
		skipped.Status, skipped.Reason = NotBuilt, string(red)
		return nil, nil
	}
	if err == nil && found != nil {
		err = m.save(found, c)
	}
	switch known, isKnown := errors.AsType[knownBug](err); {
	case isKnown:
		skipped.Reason = known.Error()
	case err != nil:
		return nil, err
	case found == nil && recording.Status == NotBuilt && !slices.ContainsFunc(f.changes, func(c patch.Change) bool { return !c.Removal }):
		skipped.Reason = "it only adds methods, which other code calls"
	case found == nil:
		skipped.Status, skipped.Reason = recording.Status, whySkipped(recording)
	default:
		return &RecordedCommit{describe(found.entry), c.hash, recording.Kept}, nil
	}
	return nil, nil
}

func whySkipped(recording *Recording) string {
	switch recording.Status {
	case Survived:
		return "no test fails when it is undone: " + recording.Reason
	case NotApplied:
		return "it cannot be undone in the code as it is now: " + recording.Reason
	case NotBuilt:
		lines := filter(strings.Split(recording.Output, "\n"), func(line string) bool { return !strings.HasPrefix(line, "#") })
		return "the code does not compile when it is undone: " + cmp.Or(lines...)
	}
	return recording.Reason
}

// knownBug is the id of the entry that already makes the same change.
type knownBug string

func (id knownBug) Error() string { return "the corpus has it already, as " + string(id) }

func (m *miner) known(candidate *mutant) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if id := m.bugs[candidate.digest()]; id != "" {
		return knownBug(id)
	}
	return nil
}

// save adds the commit's hash to an id that is taken.
func (m *miner) save(found *mutant, c commit) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry, digest := &found.entry, found.digest()
	if id := m.bugs[digest]; id != "" {
		return knownBug(id)
	}
	for m.ids[entry.ID] || exists(entry.Path) {
		entry.ID += "-" + c.hash[:7]
		entry.Path = filepath.Join(m.w.corpusDir, entry.ID+".yaml")
	}
	m.ids[entry.ID], m.bugs[digest] = true, entry.ID
	return save(*entry)
}
