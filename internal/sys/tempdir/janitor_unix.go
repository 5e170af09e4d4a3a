//go:build unix

package tempdir

import (
	"os/exec"
	"syscall"
)

// removeAfterExit has dir removed if this process ends without cleaning up, as when it is killed.
// A shell waits for its input to close, and tries twice because a dying child may still write.
func removeAfterExit(dir string) (dismiss func()) {
	janitor := exec.Command("/bin/sh", "-c", `trap '' HUP INT TERM; read line; rm -rf -- "$0"; sleep 1; rm -rf -- "$0"`, dir)
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := janitor.StdinPipe(); err != nil || janitor.Start() != nil {
		return func() {}
	}
	return func() {
		_ = janitor.Process.Kill()
		_ = janitor.Wait()
	}
}
