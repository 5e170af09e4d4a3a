package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/reports/archivereport"
)

func init() { register(extractCommand) }

func extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract DIR",
		Short: "List an archived page's effects, each with its source line",
		Long: `Replays the archive with its recorded drive, observes every animation, transition,
tween and canvas, and traces each to its line, through the archive's own source maps.

Exit codes: 0 a graph was made, 3 it could not run.`,
		Example: `  clonegate extract example.archive
  clonegate extract example.archive --target '#hero' --mechanism css-keyframes,waapi
  clonegate extract example.archive --json`,
		Args: cobra.ExactArgs(1),
	}
	var options extract.Options
	cmd.Flags().StringVar(&options.Filter.Target, "target", "", "list only effects whose selector contains this `text`")
	mechanisms := cmd.Flags().StringSlice("mechanism", nil, "list only effects of this `kind` (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("mechanism", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, mechanism := range extract.Mechanisms() {
			names = append(names, string(mechanism))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range *mechanisms {
			options.Filter.Mechanisms = append(options.Filter.Mechanisms, extract.Mechanism(name))
		}
		graph, err := extract.Run(cmd.Context(), args[0], options)
		if err != nil {
			return err
		}
		return command.Print(cmd, graph, archivereport.ExtractText)
	}
	return cmd
}
