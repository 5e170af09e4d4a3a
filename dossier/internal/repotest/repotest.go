// Package repotest writes small repos for the dossier's tests.
package repotest

import (
	"os"
	"path/filepath"

	"golang.org/x/tools/txtar"
)

// T is the part of testing.TB and of GinkgoT that is needed here.
type T interface {
	Helper()
	TempDir() string
	Fatal(args ...any)
}

// New writes the files of a txtar archive to a temporary folder, and returns the folder.
func New(t T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, archive)
	return dir
}

// Write adds the files of a txtar archive to dir, replacing those that are there.
func Write(t T, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		name := filepath.Join(dir, filepath.FromSlash(file.Name))
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, file.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
