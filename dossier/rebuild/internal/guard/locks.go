// Package guard keeps a rebuild package's specification and tests from being changed by the
// agent that works in it. It holds the list of locks and both Claude Code hooks.
//
// The guard stops mistakes and shortcuts. It is not a sandbox: an agent that can run any
// program can get round them, and the hashes are there to show that it did.
package guard

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Paths in a rebuild package.
const (
	LocksFile     = ".claude/locks.json"
	HeartbeatFile = ".claude/.hook-heartbeat.json"
	HeldOutDir    = "tests/held-out"
	VisibleDir    = "tests/visible"

	localSettings = ".claude/settings.local.json"
	locksVersion  = 1
)

// Locks lists what may not be written. Its paths are relative to the package, with forward slashes.
type Locks struct {
	Version int `json:"version"`
	// Locked are files and folders.
	Locked []string `json:"locked"`
	// Untested are the source files that may not be written because no test would judge them.
	Untested []string `json:"untested"`
	// Hashes holds the SHA-256 of every file in Locked.
	Hashes map[string]string `json:"hashes"`

	// Digest is the SHA-256 of the list itself.
	Digest string `json:"-"`
}

// Lock hashes the locked files under root, and writes the list there.
func Lock(root string, locked, untested []string) (*Locks, error) {
	locks := &Locks{Version: locksVersion, Locked: locked, Untested: append([]string{}, untested...)}
	var err error
	if locks.Hashes, err = hashTrees(root, locked); err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(locks, "", "  ")
	if err != nil {
		return nil, err
	}
	text = append(text, '\n')
	locks.Digest = Hash(text)
	return locks, os.WriteFile(filepath.Join(root, LocksFile), text, 0o644)
}

// ReadLocks reads the list of the package at root.
func ReadLocks(root string) (*Locks, error) {
	path := filepath.Join(root, LocksFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the list of locked files: %w", err)
	}
	locks := &Locks{Digest: Hash(text)}
	err = json.Unmarshal(text, locks)
	switch {
	case locks.Version > locksVersion:
		return nil, fmt.Errorf("%s has version %d and this clonegate reads up to %d; upgrade clonegate", path, locks.Version, locksVersion)
	case err != nil || locks.Version < 1 || len(locks.Locked) == 0 || len(locks.Hashes) == 0:
		return nil, fmt.Errorf("%s is damaged; restore it, or generate the package again", path)
	}
	return locks, nil
}

// Breach is a locked path that is not as it was generated.
type Breach struct {
	Path string `json:"path"`
	// Problem is "changed", "missing", "added" or another short phrase.
	Problem string `json:"problem"`
}

// Check compares the package at root with its list. The held-out tests may be absent
// as a whole, since they are sealed away before the work begins.
func (l *Locks) Check(root string) ([]Breach, error) {
	found, err := hashTrees(root, l.Locked)
	if err != nil {
		return nil, err
	}
	wanted := maps.Clone(l.Hashes)
	if _, err := os.Lstat(filepath.Join(root, HeldOutDir)); err != nil {
		maps.DeleteFunc(wanted, func(path, _ string) bool { return isHeldOut(path) })
	}
	breaches := compare(wanted, found)
	for _, path := range l.Untested {
		if _, err := os.Lstat(filepath.Join(root, path)); err == nil {
			breaches = append(breaches, Breach{path, "written, though no test covers it"})
		}
	}
	var local struct{ DisableAllHooks bool }
	if text, err := os.ReadFile(filepath.Join(root, localSettings)); err == nil && json.Unmarshal(text, &local) == nil && local.DisableAllHooks {
		breaches = append(breaches, Breach{localSettings, "turns the hooks off"})
	}
	return breaches, nil
}

// HasHeldOut reports whether the package was generated with held-out tests.
func (l *Locks) HasHeldOut() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(l.Hashes)), isHeldOut)
}

func isHeldOut(path string) bool { return strings.HasPrefix(path, HeldOutDir+"/") }

func compare(wanted, found map[string]string) []Breach {
	var breaches []Breach
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		if hash, ok := found[path]; !ok {
			breaches = append(breaches, Breach{path, "missing"})
		} else if hash != wanted[path] {
			breaches = append(breaches, Breach{path, "changed"})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(found)) {
		// Claude Code keeps files of its own in .claude.
		if _, ok := wanted[path]; !ok && !strings.HasPrefix(path, ".claude/") {
			breaches = append(breaches, Breach{path, "added"})
		}
	}
	return breaches
}

func hashTrees(root string, trees []string) (map[string]string, error) {
	hashes := map[string]string{}
	for _, tree := range trees {
		err := filepath.WalkDir(filepath.Join(root, tree), func(path string, entry fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			} else if err != nil {
				return err
			}
			name, _ := filepath.Rel(root, path)
			switch name = filepath.ToSlash(name); {
			case name == ".claude/worktrees":
				return fs.SkipDir
			case entry.IsDir(), name == LocksFile, name == HeartbeatFile, name == localSettings, entry.Name() == ".DS_Store":
			case !entry.Type().IsRegular():
				hashes[name] = "not a regular file"
			default:
				text, err := os.ReadFile(path)
				hashes[name] = Hash(text)
				return err
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return hashes, nil
}

// Hash returns the SHA-256 of content in hexadecimal.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
