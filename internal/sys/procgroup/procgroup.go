// Package procgroup runs a command so that nothing it starts outlives it: the command and its
// descendants end together when it exits, when its context is cancelled, or when this process dies.
// A descendant that moves itself to another process group is out of reach on Unix.
package procgroup

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// pipeGrace bounds the wait for output that a descendant still holds open.
const pipeGrace = time.Second

// Process is a started command and its descendants.
type Process struct {
	stop context.CancelFunc
	done chan struct{}
	err  error
}

// Start starts cmd in a group of its own and waits for it in the background, so give cmd writers
// for its output rather than StdoutPipe, and do not call cmd.Wait.
func Start(ctx context.Context, cmd *exec.Cmd) (*Process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = pipeGrace
	}
	endGroup, err := startInGroup(cmd)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	process := &Process{stop: stop, done: make(chan struct{})}
	ended := make(chan struct{})
	context.AfterFunc(ctx, func() {
		endGroup()
		_ = cmd.Process.Kill() // in case it left the group
		close(ended)
	})
	go func() {
		err := cmd.Wait()
		switch {
		case errors.Is(err, exec.ErrWaitDelay):
			err = nil
		case err != nil && ctx.Err() != nil:
			err = context.Cause(ctx)
		}
		stop()
		<-ended
		process.err = err
		close(process.done)
	}()
	return process, nil
}

// Run is Start and then Wait.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	process, err := Start(ctx, cmd)
	if err != nil {
		return err
	}
	return process.Wait()
}

// Done is closed once the command has exited and its group has been ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns the command's error, or the context's cause if that ended it. It may be called repeatedly.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop kills the group and waits for the command. It may be called repeatedly.
func (p *Process) Stop() {
	p.stop()
	<-p.done
}
