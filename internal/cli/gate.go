package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/command"
	"github.com/clonegate/clonegate/reports"
)

func init() { register(gateCommand) }

func gateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate TARGET [--against TARGET]",
		Short: "Check that a copy of a page behaves like the original",
		Long: `Drives both sides alike, several times each, and compares all that they do.
A TARGET is an http(s) URL or an archive's directory. The first is the reference.
Without --against, the URL is captured and compared with its own replay.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: `  clonegate gate https://example.com --out example.archive
  clonegate gate golden.archive --against http://localhost:3000 --allow-private-network
  clonegate gate https://example.com --against https://rebuild.example.com --compare visible`,
		Args: cobra.ExactArgs(1),
	}
	driving, flags := addDrivingFlags(cmd), cmd.Flags()
	against := flags.String("against", "", "the URL or archive to hold against the reference")
	out := flags.String("out", "", "keep the captured archive as this `directory`")
	passes := flags.Int("passes", 3, "how often each side is driven")
	compare := flags.String("compare", "strict", "strict, or visible for only what a visitor gets")
	completeWith(cmd, "compare", "strict", "visible")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := driving.parse()
		if err != nil {
			return err
		}
		report, err := gate.Check(cmd.Context(), args[0], gate.Driving(options), gate.Against(*against), gate.Out(*out),
			gate.Passes(*passes), gate.Compare(gate.Comparison(strings.ToLower(*compare))))
		if err != nil {
			return err
		}
		if err := command.Print(cmd, report, reports.GateText); err != nil {
			return err
		}
		return command.Exit(report.Verdict.ExitCode())
	}
	return cmd
}
