//go:build !windows

package chromium

import (
	"os"
	"os/exec"
)

// passPipes hands the browser its ends of the protocol pipes, as descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, read, write *os.File) error {
	cmd.ExtraFiles = []*os.File{read, write}
	return nil
}
