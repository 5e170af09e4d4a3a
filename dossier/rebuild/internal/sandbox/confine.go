package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

// unconfinedVariable lets an app run where the system cannot confine it, as in a throwaway container.
const unconfinedVariable = "CLONEGATE_ALLOW_UNCONFINED"

// ErrUnconfined is the error for a system that cannot keep an app from writing outside its copy.
var ErrUnconfined = errors.New("this system cannot keep the app from writing outside its scratch copy")

// starter starts a command that may write only under dir.
type starter func(ctx context.Context, cmd *exec.Cmd, dir string) (*procgroup.Process, error)

func startUnconfined(ctx context.Context, cmd *exec.Cmd, _ string) (*procgroup.Process, error) {
	return procgroup.Start(ctx, cmd)
}

// provenStarter returns start once it has been seen to deny a write outside dir and to permit one inside.
func provenStarter(ctx context.Context, start starter, dir string) (starter, error) {
	err := tryConfinement(ctx, start, dir)
	switch {
	case err == nil || ctx.Err() != nil:
		return start, ctx.Err()
	case os.Getenv(unconfinedVariable) == "1":
		return startUnconfined, nil
	}
	return nil, fmt.Errorf("%w (%w); where no file can be lost, as in a throwaway container, set %s=1", ErrUnconfined, err, unconfinedVariable)
}

func tryConfinement(ctx context.Context, start starter, dir string) error {
	outside, err := os.MkdirTemp("", "clonegate-outside-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(outside)
	denied, permitted := filepath.Join(outside, "written"), filepath.Join(dir, "written")
	const write = `for (const file of process.argv.slice(1)) try { fs.writeFileSync(file, ''); } catch {}`
	cmd := exec.Command("node", "-e", write, denied, permitted)
	cmd.Env = BareEnviron()
	process, err := start(ctx, cmd, dir)
	if err != nil {
		return err
	}
	if err := process.Wait(); err != nil {
		return fmt.Errorf("node did not run: %w", err)
	}
	if _, err := os.Stat(denied); err == nil {
		return errors.New("a trial write outside it succeeded")
	}
	if os.Remove(permitted) != nil {
		return errors.New("a trial write inside it failed")
	}
	return nil
}
