package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/internal/settings"
)

func init() { register(captureCommand) }

func captureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture URL --out DIR",
		Short: "Archive a live page so that it replays offline",
		Long: `Loads, scrolls and operates the page, and seals all that it fetched in DIR.
Credentials in requests and headers are not stored; response bodies are, as they are.

Exit codes: 0 complete, 2 published but incomplete, 3 nothing published.`,
		Example: `  clonegate capture https://example.com --out example.archive
  clonegate capture http://localhost:3000 --out new.archive --like old.archive --allow-private-network`,
		Args: cobra.ExactArgs(1),
	}
	flags := addSettings(cmd, settings.Capture)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		given, err := flags()
		if err != nil {
			return err
		}
		if given.Out == "" {
			return errors.New("say where the archive goes, with --out DIR")
		}
		result, err := capture.Page(cmd.Context(), args[0], given.Out, given.OnePage())
		if err != nil {
			return err
		}
		if result.Warning != "" && command.JSON(cmd) {
			fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s.\n", result.Warning)
		}
		if err := command.Print(cmd, result, output.CaptureText); err != nil {
			return err
		}
		return command.Exit(result.ExitCode())
	}
	return cmd
}
