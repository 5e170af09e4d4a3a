package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// errClaimed says that a live process is using a staging directory.
var errClaimed = errors.New("claimed by a running process")

// openRegular opens a file of an archive, without following a link or waiting on a pipe.
func openRegular(path string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|openUntrusted, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%q is not a regular file", path)
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// renameIfAbsent serves where the system has no exclusive rename. All that it could replace is
// an empty directory made between its two steps.
func renameIfAbsent(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}
