package archive

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/windows"
)

const openUntrusted = 0

// claim is not offered here, because an open handle would stop the directory from being renamed.
func claim(string) (io.Closer, error) { return nil, errors.ErrUnsupported }

func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return errors.Is(err, os.ErrPermission)
	}
	_ = process.Release()
	return true
}

func diskFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL)
}

// flush sends a file to the disk. Windows cannot do so for a directory.
func flush(path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}
