package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/command"
	"github.com/clonegate/clonegate/reports"
)

func init() { register(inspectCommand) }

func inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "inspect DIR",
		Short: "Check an archive's hashes and list what it lacks",
		Long: `Inspect checks every file of an archive against its seal, and lists altered,
missing and extra files, then each gap in what was captured.

Exit codes: 0 complete, 1 hashes fail, 2 intact but incomplete, 3 not a readable archive.`,
		Example: `  clonegate inspect example.archive
  clonegate inspect example.archive --json`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			inspection, err := archive.Inspect(args[0])
			if err != nil {
				return err
			}
			if err := command.Print(cmd, inspection, reports.InspectText); err != nil {
				return err
			}
			return command.Exit(inspection.ExitCode())
		},
	}
}
