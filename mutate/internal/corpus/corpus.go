// Package corpus reads and writes a directory of entries, one YAML file each.
package corpus

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/mutate/internal/patch"
)

const (
	formatVersion = 1
	maxEntryBytes = 1 << 20
)

// Entry is one known bug and the test that must catch it.
type Entry struct {
	ID      string
	Why     string
	Patches []patch.Patch
	Package string // ".", "./dir" or "../dir", from the module's root
	Expect  string
	Tags    []string // build tags, on top of those in GOFLAGS

	Path   string // the entry's file
	idLine int
}

// Module is the Go module that a corpus belongs to.
type Module struct {
	Root string // absolute, with no symbolic link in it
	Path string
	// Workspace holds the directories of the modules that go.work uses. An entry's paths may lead into them.
	Workspace []string
}

// Holds reports whether the absolute path lies under the root, or in a module of the workspace.
func (m Module) Holds(path string) bool {
	return slices.ContainsFunc(append([]string{m.Root}, m.Workspace...), func(dir string) bool {
		relative, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(relative)
	})
}

// Load reads every entry under dir, sorted by id. The error names each bad file and line.
func Load(dir string, module Module) ([]Entry, error) {
	var entries []Entry
	var problems []error
	first := map[string]Entry{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, item fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case err != nil:
			return err
		case hidden && item.IsDir():
			return fs.SkipDir
		case hidden, item.IsDir(), extension != ".yaml" && extension != ".yml":
			return nil
		}
		entry, err := read(filepath.Join(dir, name), module)
		if other, taken := first[entry.ID]; err == nil && taken {
			err = fmt.Errorf("%s:%d: duplicate id %q, also at %s:%d; rename one of them", Shorten(entry.Path), entry.idLine, entry.ID, Shorten(other.Path), other.idLine)
		}
		if err != nil {
			problems = append(problems, err)
			return nil
		}
		first[entry.ID] = entry
		entries = append(entries, entry)
		return nil
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, emptyError(fmt.Sprintf("there is no corpus at %s", Shorten(dir)))
	case err != nil:
		return nil, fmt.Errorf("read the corpus directory %s: %w", Shorten(dir), err)
	case len(problems) > 0:
		return nil, errors.Join(problems...)
	case len(entries) == 0:
		return nil, emptyError(fmt.Sprintf("the corpus at %s is empty: it has no .yaml file", Shorten(dir)))
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.ID, b.ID) })
	return entries, nil
}

// ErrEmpty matches the error for a corpus that is missing or has no entry.
var ErrEmpty = wording.Errorf("name another with %v, or start one with `mutate record`", wording.Setting("corpus"))

func emptyError(what string) error { return fmt.Errorf("%s; %w", what, ErrEmpty) }

func read(path string, module Module) (Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Entry{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxEntryBytes {
		return Entry{}, fmt.Errorf("%s:1: an entry must be a plain file of at most 1 MiB", Shorten(path))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Entry{}, err
	}
	return Parse(path, data, module)
}

// Shorten spells path from the working directory, if it lies there.
func Shorten(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// Digest identifies what the entries say, wherever and however they are stored.
func Digest(entries []Entry) string {
	hash := sha256.New()
	for _, entry := range entries {
		fmt.Fprintf(hash, "%q %q %q %q\n", entry.ID, entry.Patches, entry.Package, entry.Expect)
		for _, tag := range entry.Tags {
			fmt.Fprintf(hash, "tag %q\n", tag)
		}
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// Files returns the files that the entry patches, each once.
func (e Entry) Files() (files []string) {
	for _, p := range e.Patches {
		if !slices.Contains(files, p.File) {
			files = append(files, p.File)
		}
	}
	return files
}

// PackageOf spells a directory of the module as the go command wants it.
func PackageOf(dir string) string {
	if dir == "." || dir == ".." || strings.HasPrefix(dir, "../") {
		return dir
	}
	return "./" + dir
}
