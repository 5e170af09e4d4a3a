// Package tempdir makes temporary directories that do not outlive this process, however it ends.
package tempdir

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Make makes a directory in the system's temporary directory, and returns the function that removes it.
func Make(prefix string) (dir string, remove func(), err error) {
	// The janitor comes first, so that there is no moment at which a kill leaves the directory behind.
	dir = filepath.Join(os.TempDir(), prefix+rand.Text()[:10])
	dismissJanitor := removeAfterExit(dir)
	if err := os.Mkdir(dir, 0o700); err != nil {
		dismissJanitor()
		return "", nil, fmt.Errorf("cannot make a temporary directory (%w); free some space, or set TMPDIR to a directory that you can write to", err)
	}
	return dir, func() {
		// A killed process can still be writing for a moment.
		for try := 0; os.RemoveAll(dir) != nil && try < 20; try++ {
			time.Sleep(25 * time.Millisecond)
		}
		dismissJanitor()
	}, nil
}
