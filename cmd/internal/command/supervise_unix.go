//go:build unix

package command

import (
	"os"
	"strconv"
	"syscall"
)

// newLifeline makes a pipe that closes when this process ends. The worker inherits it under a number that the
// user's shell has not taken, where ExtraFiles would replace the file behind /dev/fd/3.
func newLifeline() (string, error) {
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		return "", err
	}
	syscall.CloseOnExec(ends[1])
	return strconv.Itoa(ends[0]), nil
}

func watchSupervisor(lifeline string) {
	fd, _ := strconv.Atoi(lifeline)
	syscall.CloseOnExec(fd)
	go func() {
		_, _ = os.NewFile(uintptr(fd), "lifeline").Read(make([]byte, 1))
		os.Exit(NoVerdict)
	}()
}
