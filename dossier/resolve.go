package dossier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// maxWordsBytes bounds a note and a bug's description.
const maxWordsBytes = 10_000

// Resolve records a person's decision on a case, whatever its status, and returns the case.
func Resolve(dir, id string, decision Decision, note string) (*Case, error) {
	if decision != Intentional && decision != Bug {
		return nil, fmt.Errorf("the decision must be %q or %q, not %q", Intentional, Bug, decision)
	}
	note, err := ownWords("note", note)
	if err != nil {
		return nil, err
	}
	hasID := func(c Case) bool { return c.ID == id }
	state, err := amend(dir, func(state *State) error {
		i := slices.IndexFunc(state.Cases, hasID)
		if i < 0 {
			return wording.Errorf("there is no case %q; %v with %v lists the ids", id, wording.Command("clonegate dossier cases"), wording.Setting("all"))
		}
		saw := state.Cases[i]
		saw.Conflict, saw.Note = "", ""
		state.answers = slices.DeleteFunc(state.answers, func(a answer) bool { return hasID(a.Saw) })
		state.answers = append(state.answers, answer{decision, note, saw})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &state.Cases[slices.IndexFunc(state.Cases, hasID)], nil
}

func ownWords(what, text string) (string, error) {
	if len(text) > maxWordsBytes {
		return "", fmt.Errorf("the %s has %d bytes; shorten it to at most %d", what, len(text), maxWordsBytes)
	}
	return secrets.Masker{}.Mask(strings.TrimSpace(text)), nil
}

// amend is update for a repo that must have been ingested.
func amend(dir string, change func(*State) error) (*State, error) {
	state, err := Load(dir)
	if err != nil {
		return nil, err
	}
	return update(state.Root, change)
}
