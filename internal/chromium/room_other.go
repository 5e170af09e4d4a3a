//go:build !linux

package chromium

// checkRoom has nothing to check, because only on Linux does Chromium keep its shared memory on disk.
func checkRoom(string) error { return nil }
