// Package tempdir makes temporary directories that do not outlive this process, however it ends.
package tempdir

import (
	"fmt"
	"os"
	"time"
)

// Make makes a directory in the system's temporary directory, and returns the function that removes it.
func Make(prefix string) (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp("", prefix); err != nil {
		return "", nil, fmt.Errorf("cannot make a temporary directory (%w); free some space, or set TMPDIR to a directory that you can write to", err)
	}
	dismissJanitor := removeAfterExit(dir)
	return dir, func() {
		// A killed process can still be writing for a moment.
		for try := 0; os.RemoveAll(dir) != nil && try < 20; try++ {
			time.Sleep(25 * time.Millisecond)
		}
		if dismissJanitor != nil {
			dismissJanitor()
		}
	}, nil
}
