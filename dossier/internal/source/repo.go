// Package source lists, reads and parses the files of an app's repo, and resolves its imports.
// It reads no source outside the repo. Every path is relative to the repo's root, with forward slashes.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
	"github.com/clonegate/clonegate/internal/sys/textfile"
)

// The limits of what is read.
const (
	MaxFileBytes = 2 << 20
	MaxFiles     = 200_000
)

// Repo is an app's source. Its methods may be called from several goroutines.
type Repo struct {
	// Root is absolute, with links resolved.
	Root string
	// Files are sorted. They leave out what git ignores, dependencies and build output.
	Files []string
	// Unlisted are the folders that could not be listed.
	Unlisted []string

	byLowerCase map[string]string
	packages    []*Package
	apps        map[string]bool
	parsed      sync.Map // path -> *syntax.File
	projects    sync.Map // folder -> *project
}

// Locate returns dir as an absolute path without links, or says why it is no folder.
func Locate(dir string) (string, error) {
	if dir == "" {
		return "", errors.New("the path is empty; give the folder that holds the app's package.json")
	}
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s does not exist; give the folder that holds the app's package.json", dir)
	} else if err != nil {
		return "", err
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; give the folder that holds the app's package.json", dir)
	}
	return root, nil
}

// Open lists the repo at dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	root, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	git, err := AskGit(ctx, root)
	if err != nil {
		return nil, err
	}
	repo := &Repo{Root: root}
	if err := repo.walk(ctx, ".", git, nil); err != nil {
		return nil, err
	}
	slices.Sort(repo.Files)
	repo.byLowerCase = make(map[string]string, len(repo.Files))
	for _, name := range repo.Files {
		repo.byLowerCase[strings.ToLower(name)] = name
	}
	repo.readPackages()
	return repo, nil
}

// Has reports whether name is among Files.
func (r *Repo) Has(name string) bool {
	_, found := slices.BinarySearch(r.Files, name)
	return found
}

// Under returns the Files below dir, at any depth.
func (r *Repo) Under(dir string) []string {
	if dir == "." {
		return r.Files
	}
	from, _ := slices.BinarySearch(r.Files, dir+"/")
	to, _ := slices.BinarySearch(r.Files, dir+"0") // '0' follows '/'
	return r.Files[from:to]
}

// Read returns a file's bytes as they are on disk.
func (r *Repo) Read(name string) ([]byte, error) {
	full, err := filepath.EvalSymlinks(filepath.Join(r.Root, filepath.FromSlash(name)))
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(full)
	switch {
	case err != nil:
		return nil, err
	case !r.holds(full):
		return nil, fmt.Errorf("%s lies outside the repo", name)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > MaxFileBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB", name, MaxFileBytes>>20)
	}
	return os.ReadFile(full)
}

func (r *Repo) holds(full string) bool {
	rel, err := filepath.Rel(r.Root, full)
	return err == nil && filepath.IsLocal(rel)
}

// readText reads a configuration file as UTF-8 without a byte order mark.
func (r *Repo) readText(name string) ([]byte, error) {
	data, err := r.Read(name)
	return textfile.Decode(data), err
}

// fromUTF16 converts what Windows PowerShell saves. UTF-8 keeps its byte order mark, so that offsets are the file's own.
func fromUTF16(data []byte) []byte {
	if len(data) > 0 && data[0] >= 0xfe {
		return textfile.Decode(data)
	}
	return data
}

// Parse returns a file's syntax tree, the same one each time.
func (r *Repo) Parse(name string) (*syntax.File, error) {
	file, err := r.ParseUncached(name)
	if err != nil {
		return nil, err
	}
	kept, _ := r.parsed.LoadOrStore(name, file)
	return kept.(*syntax.File), nil
}

// ParseUncached is Parse without keeping a new tree, for a pass over every file.
func (r *Repo) ParseUncached(name string) (*syntax.File, error) {
	if kept, ok := r.parsed.Load(name); ok {
		return kept.(*syntax.File), nil
	}
	data, err := r.Read(name)
	if err != nil {
		return nil, err
	}
	return syntax.Parse(name, fromUTF16(data))
}

// IsCode reports whether name is JavaScript or TypeScript that runs: not declarations, nor minified.
func IsCode(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return syntax.Supports(name) && !slices.Contains([]string{".d", ".min", ".bundle"}, path.Ext(stem))
}
