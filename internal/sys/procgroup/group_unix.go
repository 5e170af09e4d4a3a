//go:build unix

package procgroup

import (
	"fmt"
	"os/exec"
	"syscall"
)

// startInGroup puts cmd in a group led by a shell that kills the group when its input closes,
// which happens however this process dies. Linux's parent-death signal would reach only cmd itself.
// The leader also keeps the group's id from being reused before we signal it.
func startInGroup(cmd *exec.Cmd) (end func(), err error) {
	leader := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, fmt.Errorf("start a process group: %w", err)
	}
	end = func() {
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = leader.Wait()
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, leader.Process.Pid
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	return end, nil
}
