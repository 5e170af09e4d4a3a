//go:build !linux && !darwin && !windows

package sandbox

import (
	"context"
	"errors"
	"os/exec"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

func startConfined(context.Context, *exec.Cmd, string) (*procgroup.Process, error) {
	return nil, errors.New("that takes Linux, macOS or Windows")
}
