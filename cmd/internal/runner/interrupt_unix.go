//go:build unix

package runner

import "syscall"

// interrupt does to the group of a process what Ctrl-C would.
func interrupt(pid int) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && syscall.Kill(-group, syscall.SIGINT) == nil
}
