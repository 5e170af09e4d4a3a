package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/mutate/internal/corpus"
)

// Mend is Check, after following the code and the tests that have moved or been renamed. An entry that is
// Caught at its new place has its file, in and package rewritten. Any other is left as it is.
func Mend(ctx context.Context, options Options) (*Report, error) {
	return withEntries(ctx, options, func(w *workspace, entries []corpus.Entry) ([]Result, error) {
		results, err := w.checkAll(ctx, entries)
		if err != nil {
			return nil, err
		}
		moved, origins, err := w.findMoved(ctx, entries, results)
		if err != nil {
			return nil, err
		}
		w.namedOnly = true
		shared, err := w.share(ctx, moved)
		if err != nil {
			return nil, err
		}
		proofs, err := w.each(ctx, moved, func(ctx context.Context, entry corpus.Entry) (*mutant, error) { return w.mend(ctx, shared, entry) })
		if err != nil {
			return nil, err
		}
		for i, at := range origins {
			results[at] = afterMending(results[at], proofs[i], moves(entries[at], moved[i]))
		}
		return results, nil
	})
}

// findMoved returns the entries that have a new place, at that place, and the index of each.
// Where it finds none for an entry that needs one, it adds the reason to the result.
func (w *workspace) findMoved(ctx context.Context, entries []corpus.Entry, results []Result) (moved []corpus.Entry, origins []int, err error) {
	finder, err := w.finder()
	if err != nil {
		return nil, nil, err
	}
	for i, entry := range entries {
		progress.Report(ctx, "looking for %s", entry.ID)
		found, err := finder.entry(ctx, entry)
		lost, isLost := errors.AsType[*lostError](err)
		switch result := &results[i]; {
		case isLost && result.Status == Applies:
		case isLost:
			result.Reason += "\nnot mended: " + lost.reason
			if len(lost.places) > 0 {
				result.Nearest = lost.places
			}
		case err != nil:
			return nil, nil, err
		case len(moves(entry, found)) > 0:
			moved, origins = append(moved, found), append(origins, i)
		}
	}
	return moved, origins, nil
}

// mend saves an entry as soon as it is proven, so that an interrupted run keeps its work.
func (w *workspace) mend(ctx context.Context, shared *sharedBuild, entry corpus.Entry) (*mutant, error) {
	m, err := shared.measure(ctx, entry)
	if red, isRed := errors.AsType[redBaseline](err); isRed {
		return &mutant{Result: Result{Reason: string(red)}}, nil
	}
	if err != nil || m.Status != Caught {
		return m, err
	}
	if err := corpus.Move(entry, w.corpusModule()); err != nil {
		return &mutant{Result: Result{Reason: fmt.Sprintf("it is CAUGHT there, but could not be rewritten: %v", err)}}, nil
	}
	return m, nil
}

// afterMending keeps the status that the check gave, unless the entry was rewritten.
func afterMending(checked, proof Result, moved []Move) Result {
	switch {
	case proof.Status == Caught:
		proof.Moved, proof.Output = moved, ""
		return proof
	case checked.Status == Applies:
		return checked
	case proof.Status != "":
		proof.Reason = fmt.Sprintf("at the new place it is %s: %s", proof.Status, proof.Reason)
	}
	checked.Reason += "\nnot mended: " + proof.Reason
	checked.Moved, checked.Output, checked.Nearest = moved, proof.Output, proof.Nearest
	return checked
}

func moves(from, to corpus.Entry) (all []Move) {
	add := func(move Move) {
		if move.From != move.To && !slices.Contains(all, move) {
			all = append(all, move)
		}
	}
	for i, p := range from.Patches {
		add(Move{"file", p.File, to.Patches[i].File})
		add(Move{"in", p.In, to.Patches[i].In})
	}
	add(Move{"package", from.Package, to.Package})
	return all
}
