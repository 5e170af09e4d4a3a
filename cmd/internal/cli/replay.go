package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/outfile"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/replay"
)

func init() { register(replayCommand) }

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay DIR",
		Short: "Run an archived page offline, at its own URL",
		Long: `Verifies the archive, opens its page with no network, and repeats the recorded drive.

Exit codes: 0 everything was served, 1 something was aborted, 3 it could not run.`,
		Example: `  clonegate replay example.archive --eval 'document.title'
  clonegate replay example.archive --open`,
		Args: cobra.ExactArgs(1),
	}
	var options replay.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Eval, "eval", "", "evaluate this `expression` in the page after the drive")
	flags.StringVar(&options.Page, "page", "", "the `URL` or path of the page to open, in the archive of a whole site (default: its first)")
	flags.BoolVar(&options.RestoreTiming, "restore-timing", false, "have responses arrive on the recorded schedule")
	flags.BoolVar(&options.Open, "open", false, "show the page in a visible browser, on the real clock")
	flags.BoolVar(&options.Instrument, "instrument", false, "run under extract's observation hooks, and count what they see")
	screenshot := flags.String("screenshot", "", "save the viewport at the end as this PNG `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Screenshot = *screenshot != ""
		picture := outfile.Picture("--screenshot", *screenshot)
		if err := picture.Check(args[0]); err != nil {
			return err
		}
		result, err := replay.Run(cmd.Context(), args[0], options)
		if err == nil {
			err = picture.Write(result.Screenshot)
		}
		if err == nil {
			err = command.Print(cmd, result, output.ReplayText)
		}
		if err != nil {
			return err
		}
		return command.Exit(result.ExitCode())
	}
	return cmd
}
