package chromium

import (
	"fmt"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// leastRoom holds a few frames.
const leastRoom = 16 << 20

// checkRoom fails if the profile's disk is full. Chromium keeps its shared memory there, and without any it drops responses and frames.
func checkRoom(profile string) error {
	var disk unix.Statfs_t
	if unix.Statfs(profile, &disk) != nil || disk.Blocks == 0 || disk.Bavail*uint64(disk.Bsize) >= leastRoom {
		return nil
	}
	return fmt.Errorf("the disk of the temporary directory %s is full, with less than %d MiB left; free some space or set TMPDIR", filepath.Dir(profile), leastRoom>>20)
}
