package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

// startConfined uses Landlock, which needs no privilege, binds root too, and passes to every descendant.
func startConfined(ctx context.Context, cmd *exec.Cmd, dir string) (process *procgroup.Process, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The rules bind one thread for good. It is never unlocked, so it ends with this goroutine.
		runtime.LockOSThread()
		if err = restrictThread(dir); err == nil {
			process, err = procgroup.Start(ctx, cmd)
		}
	}()
	<-done
	return process, err
}

// writeRights are the ways to change files that a version of Landlock knows.
func writeRights(version uintptr) uint64 {
	rights := uint64(unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SYM)
	if version >= 2 {
		rights |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= 3 {
		rights |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	return rights
}

// restrictThread makes the system calls itself, since the libraries for Landlock bind the whole process.
func restrictThread(dir string) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return fmt.Errorf("it needs Linux 5.13 or later with Landlock turned on: %w", errno)
	}
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: writeRights(version)}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return fmt.Errorf("making Landlock's rules: %w", errno)
	}
	defer unix.Close(int(ruleset))
	err := errors.Join(permit(ruleset, dir, attributes.Handled_access_fs), permit(ruleset, "/dev/null", unix.LANDLOCK_ACCESS_FS_WRITE_FILE),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return fmt.Errorf("applying Landlock's rules: %w", errno)
	}
	return nil
}

func permit(ruleset uintptr, path string, rights uint64) error {
	file, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("opening %s: %w", path, err)
	}
	defer unix.Close(file)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(file)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return fmt.Errorf("permitting writes to %s: %w", path, errno)
	}
	return nil
}
