package dossier

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/internal/sys/textfile"
)

const (
	stateDir      = ".dossier"
	evidenceFile  = "evidence.json"
	casesFile     = "cases.json"
	lockFile      = "lock"
	formatVersion = 1
)

// ErrNoEvidence is the error for a repo that has not been ingested.
var ErrNoEvidence = errors.New("has no evidence yet; run ingest_repo (clonegate dossier ingest) on it first")

// State is a repo's dossier.
type State struct {
	// Root is the repo's absolute path, with links resolved.
	Root     string
	Evidence Evidence
	// Cases holds every case, open or closed.
	Cases []Case
	Bugs  []KnownBug

	answers  []answer
	ingested bool
}

// ledger is cases.json. People's words are in Bugs and Answers; Cases follows from them and the evidence.
type ledger struct {
	Version int        `json:"version"`
	Cases   []Case     `json:"cases"`
	Bugs    []KnownBug `json:"knownBugs"`
	Answers []answer   `json:"answers"`
}

// answer is a person's decision, with the case as they saw it.
type answer struct {
	Decision Decision `json:"decision"`
	Note     string   `json:"note,omitempty"`
	Saw      Case     `json:"saw"`
}

// Load reads the dossier of the repo at dir. It fails with [ErrNoEvidence] before the first [Ingest].
func Load(dir string) (*State, error) {
	root, err := source.Locate(dir)
	if err != nil {
		return nil, err
	}
	state, err := read(root)
	if err == nil && !state.ingested {
		return nil, fmt.Errorf("%s %w", root, ErrNoEvidence)
	}
	return state, err
}

// Open returns the cases that wait for a person.
func (s *State) Open() []Case {
	open := []Case{}
	for _, c := range s.Cases {
		if c.Status == StatusOpen {
			open = append(open, c)
		}
	}
	return open
}

func (s *State) path(name string) string { return filepath.Join(s.Root, stateDir, name) }

// read needs no lock: each file is replaced whole, and the cases are derived anew from both.
func read(root string) (*State, error) {
	state := &State{Root: root}
	// A cloned repo could bring links that lead our reads and writes elsewhere.
	for _, name := range []string{"", evidenceFile, casesFile, lockFile} {
		if info, err := os.Lstat(state.path(name)); err == nil && info.Mode().Type()&^fs.ModeDir != 0 {
			return nil, fmt.Errorf("%s is a link or a special file; remove it, so that the dossier stays inside the repo", state.path(name))
		}
	}
	var book ledger
	var err error
	if state.ingested, err = readFile(state.path(evidenceFile), &state.Evidence); err != nil {
		return nil, err
	}
	if _, err = readFile(state.path(casesFile), &book); err != nil {
		return nil, err
	}
	state.Bugs, state.answers = book.Bugs, book.Answers
	state.reconcile()
	return state, nil
}

type document interface{ check() error }

func (e *Evidence) check() error {
	if e.Routes == nil {
		return errors.New("it has no list of routes")
	}
	return nil
}

func (l *ledger) check() error {
	if l.Answers == nil || l.Bugs == nil {
		return errors.New("it lacks its list of answers or of known bugs")
	}
	for _, given := range l.Answers {
		if given.Saw.ID == "" || given.Decision != Intentional && given.Decision != Bug {
			return errors.New("an answer lacks its case or its decision")
		}
	}
	return nil
}

func readFile(name string, into document) (found bool, err error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	data = textfile.Decode(data)
	var header struct{ Version int }
	if err = json.Unmarshal(data, &header); err == nil && header.Version > formatVersion {
		return false, fmt.Errorf("%s has format version %d, and this clonegate reads up to %d; upgrade clonegate", name, header.Version, formatVersion)
	}
	if err == nil && header.Version < 1 {
		err = errors.New("it has no version")
	}
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err == nil {
		err = into.check()
	}
	if err != nil {
		return false, fmt.Errorf("%s is damaged (%w) and was left as it is; repair or restore it, or move it away to start afresh", name, err)
	}
	return true, nil
}

// update changes the dossier at root under its lock. Nothing is written if reading or change fails.
func update(root string, change func(*State) error) (*State, error) {
	state, err := read(root)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(state.path(""), 0o777); err != nil {
		return nil, fmt.Errorf("the dossier is kept inside the repo, which must be writable: %w", err)
	}
	unlock, err := lockedfile.MutexAt(state.path(lockFile)).Lock()
	if err != nil {
		return nil, fmt.Errorf("the dossier is kept inside the repo, which must be writable: %w", err)
	}
	defer unlock()
	if state, err = read(root); err != nil {
		return nil, err
	}
	if err := change(state); err != nil {
		return nil, err
	}
	state.Evidence.Version = formatVersion
	state.reconcile()
	if err := writeFile(state.path(evidenceFile), state.Evidence); err != nil {
		return nil, err
	}
	book := ledger{formatVersion, orEmpty(state.Cases), orEmpty(state.Bugs), orEmpty(state.answers)}
	return state, writeFile(state.path(casesFile), book)
}

func writeFile(name string, content any) error {
	staged, err := os.CreateTemp(filepath.Dir(name), ".staged-*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	encoder := json.NewEncoder(staged)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := errors.Join(encoder.Encode(content), staged.Chmod(0o644), staged.Sync(), staged.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return os.Rename(staged.Name(), name)
}

// orEmpty makes a list that JSON shows as [] and not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
