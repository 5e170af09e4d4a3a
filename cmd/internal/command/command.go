// Package command is what the clonegate and mutate programs share: exit codes,
// --json, interrupts and the progress line.
package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/version"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// NoVerdict is the exit code for wrong usage, errors and panics, because 2 means INCOMPLETE.
const NoVerdict = 3

type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit %d", int(c)) }

// Exit ends a command that has printed its result with the given code.
func Exit(code int) error {
	if code == 0 {
		return nil
	}
	return exitCode(code)
}

// Run executes root and returns the process's exit code.
func Run(root *cobra.Command, args []string, stdout, stderr io.Writer) (code int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	line := newStatusLine(stderr)
	defer line.clear()
	stdout, stderr = line.before(stdout), line.before(stderr)

	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().Bool("json", false, "print one JSON document and nothing else on stdout")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return checkValues(cmd, args) }
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	defer func() {
		if cause := recover(); cause != nil {
			code = fail(root.Name(), fmt.Errorf("internal error, please report it: %v\n%s", cause, debug.Stack()), args, stdout, stderr)
		}
	}()

	err := root.ExecuteContext(wording.With(progress.With(ctx, line.show), settings.FlagTerms))
	var exit exitCode
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return int(exit)
	case ctx.Err() != nil:
		err = errInterrupted
	}
	return fail(root.Name(), err, args, stdout, stderr)
}

var errInterrupted = errors.New("interrupted")

func fail(program string, err error, args []string, stdout, stderr io.Writer) (code int) {
	message := settings.FlagTerms.Text(err)
	fmt.Fprintf(stderr, "%s: %s\n", program, message)
	if asksForJSON(args) {
		_ = writeJSON(stdout, map[string]string{"error": message})
	}
	return NoVerdict
}

// asksForJSON reads the raw arguments, because a usage error stops flag parsing early.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}

// JSON reports whether cmd was given --json.
func JSON(cmd *cobra.Command) bool {
	on, _ := cmd.Flags().GetBool("json")
	return on
}

// Print writes result as JSON under --json, and through text otherwise.
func Print[T any](cmd *cobra.Command, result T, text func(io.Writer, T) error) error {
	if JSON(cmd) {
		return writeJSON(cmd.OutOrStdout(), result)
	}
	return text(wording.Writer{Writer: cmd.OutOrStdout(), Terms: settings.FlagTerms}, result)
}

func writeJSON(w io.Writer, document any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, display.NoLogCommands(text.String()))
	return err
}
