package command

import (
	"os"
	"strconv"
)

func newLifeline() (string, error) { return strconv.Itoa(os.Getpid()), nil }

// watchSupervisor relies on Windows letting a process wait for one that is not its child.
func watchSupervisor(lifeline string) {
	pid, _ := strconv.Atoi(lifeline)
	go func() {
		if supervisor, err := os.FindProcess(pid); err == nil {
			_, _ = supervisor.Wait()
		}
		os.Exit(NoVerdict)
	}()
}
