//go:build unix

package archive

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

const openUntrusted = unix.O_NOFOLLOW | unix.O_NONBLOCK

// claim locks a staging directory until the result is closed or the process dies.
// Unlike a process id, the lock means the same in every container that shares the directory.
func claim(dir string) (io.Closer, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		file.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			return nil, errClaimed
		}
		return nil, err
	}
	return file, nil
}

func running(pid int) bool { return pid > 0 && !errors.Is(unix.Kill(pid, 0), unix.ESRCH) }

func diskFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }

// flush sends a file or directory to the disk. On macOS, File.Sync would also empty the drive's cache each time.
func flush(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	err = unix.Fsync(int(file.Fd()))
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // some mounts cannot sync
	}
	return err
}
