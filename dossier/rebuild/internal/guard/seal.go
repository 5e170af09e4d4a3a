package guard

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
)

// SealedDir is where Seal puts the held-out tests of the package at root.
func SealedDir(root string) string { return root + ".held-out" }

// Seal moves the held-out tests out of the agent's folder, with a copy of the list of locks, and returns where to.
func Seal(dir string) (string, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	root = resolve(root)
	return SealedDir(root), seal(root)
}

func seal(root string) error {
	locks, err := ReadLocks(root)
	if err != nil {
		return err
	}
	sealed := SealedDir(root)
	if _, err := os.Lstat(sealed); err == nil {
		return fmt.Errorf("%s exists, so this package is sealed already; remove that folder if it belongs to an earlier package", sealed)
	}
	breaches, err := locks.Check(root)
	if err != nil {
		return err
	}
	if len(breaches) > 0 {
		return fmt.Errorf("%s is %s; only an untouched package can be sealed", breaches[0].Path, breaches[0].Problem)
	}
	list, err := os.ReadFile(filepath.Join(root, LocksFile))
	if err != nil {
		return err
	}
	for _, file := range []string{LocksFile, HeldOutDir} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(sealed, file)), 0o755); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(sealed, LocksFile), list, 0o644); err != nil || !locks.HasHeldOut() {
		return err
	}
	return os.Rename(filepath.Join(root, HeldOutDir), filepath.Join(sealed, HeldOutDir))
}

// CheckSealed compares a folder that Seal made with the list.
func (l *Locks) CheckSealed(sealed string) ([]Breach, error) {
	copied, err := ReadLocks(sealed)
	if err != nil {
		return nil, err
	}
	if copied.Digest != l.Digest {
		return []Breach{{LocksFile, "not the list that was sealed"}}, nil
	}
	found, err := hashTrees(sealed, []string{HeldOutDir})
	wanted := maps.Clone(l.Hashes)
	maps.DeleteFunc(wanted, func(path, _ string) bool { return !isHeldOut(path) })
	return compare(wanted, found), err
}
