package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

const (
	// supervisorVar tells a worker how to learn that its supervisor has ended.
	supervisorVar = "CLONEGATE_SUPERVISOR"
	// A worker adds finished to its exit code, which no crash does.
	finished = 80
)

// Supervise is a program's main. It runs work in a second process, because Go ends a process with code 2 on a
// panic in any goroutine, and when memory runs out, and 2 means INCOMPLETE. However that process dies, this one exits 3.
// Browsers and temporary files end with the worker, and the worker with its supervisor.
func Supervise(name string, work func(args []string, stdout, stderr io.Writer) int) {
	if lifeline, isWorker := os.LookupEnv(supervisorVar); isWorker {
		_ = os.Unsetenv(supervisorVar)
		watchSupervisor(lifeline)
		os.Exit(finished + work(os.Args[1:], os.Stdout, os.Stderr))
	}
	code, err := runWorker()
	if err != nil {
		code = fail(name, err, os.Args[1:], os.Stdout, os.Stderr)
	}
	os.Exit(code)
}

func runWorker() (code int, err error) {
	program, err := os.Executable()
	if err != nil {
		return 0, err
	}
	lifeline, err := newLifeline()
	if err != nil {
		return 0, err
	}
	worker := &exec.Cmd{Path: program, Args: os.Args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	worker.Env = append(os.Environ(), supervisorVar+"="+lifeline)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if err := worker.Start(); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			_ = worker.Process.Signal(received)
		}
	}()
	if err := worker.Wait(); worker.ProcessState == nil {
		return 0, err
	}
	return outcome(worker.ProcessState)
}

func outcome(state *os.ProcessState) (code int, err error) {
	if state.ExitCode() >= finished && state.ExitCode() <= finished+NoVerdict {
		return state.ExitCode() - finished, nil
	}
	switch state.Sys().(syscall.WaitStatus).Signal() {
	case syscall.SIGPIPE:
		// Whoever read the output has had enough.
		return NoVerdict, nil
	case syscall.SIGINT, syscall.SIGTERM:
		return 0, errInterrupted
	case syscall.SIGKILL:
		return 0, errors.New("the run was killed, perhaps for lack of memory")
	}
	return 0, fmt.Errorf("internal error, please report it with the lines above (%v)", state)
}
