package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"github.com/clonegate/clonegate/archive"
)

// checkWritable refuses a folder that holds anything but a baseline.
func checkWritable(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case archive.Enclosing(dir) != "":
		return fmt.Errorf("%s is or lies in an archive; name another folder for the baseline", dir)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && len(entries) > 0 && !isBaseline(dir):
		return fmt.Errorf("%s holds other files and is no baseline, so it is not replaced; name another folder", dir)
	}
	return err
}

// isOfTheFormat is false for a file that a person has put in the folder, which is kept.
func isOfTheFormat(name string) bool {
	switch dir, base := path.Split(name); dir {
	case bodiesDir + "/":
		return bodyName.MatchString(base)
	case journeysDir + "/":
		return path.Ext(base) == ".json"
	}
	return name == manifestFile || name == responsesFile
}

// write puts the whole baseline in place at once, and reports whether that changed anything. A file that is equal stays the same file.
func (b *Baseline) write() (changed bool, err error) {
	dir, err := filepath.Abs(b.dir)
	if real, linkErr := filepath.EvalSymlinks(dir); linkErr == nil {
		dir = real
	}
	wanted := b.files()
	fresh, kept := maps.Clone(wanted), []string{}
	walkErr := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := os.ReadFile(filepath.Join(dir, name))
		if want, isWanted := wanted[name]; !isOfTheFormat(name) || isWanted && bytes.Equal(want, content) {
			kept = append(kept, name)
			delete(fresh, name)
		} else {
			changed = true
		}
		return nil
	})
	if errors.Is(walkErr, fs.ErrNotExist) {
		walkErr = os.MkdirAll(filepath.Dir(dir), 0o755)
	}
	if err := errors.Join(err, walkErr); err != nil || !changed && len(fresh) == 0 {
		return false, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".recording-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	staged := filepath.Join(scratch, "new")
	place := func(name string, put func(to string) error) {
		to := filepath.Join(staged, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755), put(to))
	}
	for name, content := range fresh {
		place(name, func(to string) error { return os.WriteFile(to, content, 0o644) })
	}
	for _, name := range kept {
		place(name, func(to string) error { return linkOrCopy(filepath.Join(dir, name), to) })
	}
	if err != nil {
		return false, fmt.Errorf("writing the baseline %s: %w", b.dir, err)
	}
	return true, archive.Swap(dir, staged, scratch+"-old")
}

func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	content, err := os.ReadFile(from)
	return errors.Join(err, os.WriteFile(to, content, 0o644))
}
