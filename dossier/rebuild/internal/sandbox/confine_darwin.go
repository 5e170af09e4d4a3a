package sandbox

import (
	"context"
	"os/exec"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

const seatbeltProfile = `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath (param "DIR")) (literal "/dev/null") (literal "/dev/dtracehelper") (subpath "/dev/fd"))`

// startConfined uses the system's sandbox, which passes to every descendant.
func startConfined(ctx context.Context, cmd *exec.Cmd, dir string) (*procgroup.Process, error) {
	const program = "/usr/bin/sandbox-exec"
	cmd.Args = append([]string{program, "-p", seatbeltProfile, "-D", "DIR=" + dir, cmd.Path}, cmd.Args[1:]...)
	cmd.Path = program
	return procgroup.Start(ctx, cmd)
}
