package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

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

// startUnderNode uses Node's permission model, which also denies the ways round it: child processes, workers and native modules.
func startUnderNode(ctx context.Context, cmd *exec.Cmd, dir string) (*procgroup.Process, error) {
	const known = `const has = (flag) => process.allowedNodeEnvironmentFlags.has(flag);
		[has('--permission') ? '--permission' : '--experimental-permission', '--allow-net'].filter(has).join(' ')`
	flags, err := exec.CommandContext(ctx, "node", "-p", known).Output()
	if err != nil {
		return nil, err
	}
	options := "NODE_OPTIONS="
	for _, variable := range cmd.Env {
		if strings.HasPrefix(variable, "NODE_OPTIONS=") {
			options = variable
		}
	}
	writable := strconv.Quote("--allow-fs-write=" + filepath.Join(dir, "*"))
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s %s --allow-fs-read=* %s", options, bytes.TrimSpace(flags), writable))
	return procgroup.Start(ctx, cmd)
}

// onlyNode matches a command in which neither the shell nor another program could write.
var onlyNode = regexp.MustCompile(`^(?:(?:^|&&)\s*(?:\w+=[\w:/.,@*-]* +)*(?:ts-)?node [^;&|<>$\x60\n]*)+$`)

// startBySystem is a variable so that specs can stand in for a system without Landlock.
var startBySystem starter = startConfined

// provenStarter returns a way to start command that has been seen to deny a write outside dir and to permit one inside.
func provenStarter(ctx context.Context, command, dir string) (starter, error) {
	err := tryConfinement(ctx, startBySystem, dir)
	switch {
	case err == nil || ctx.Err() != nil:
		return startBySystem, ctx.Err()
	case os.Getenv(unconfinedVariable) == "1":
		return startUnconfined, nil
	case onlyNode.MatchString(command) && !strings.Contains(command, "NODE_OPTIONS") && tryConfinement(ctx, startUnderNode, dir) == nil:
		return startUnderNode, nil
	}
	return nil, fmt.Errorf(`%w (%w), and Node can do so only for a command such as "node server.js"; give one in %s, `+
		"or where no file can be lost, as in a throwaway container, set %s=1", ErrUnconfined, err, ConfigFile, unconfinedVariable)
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
