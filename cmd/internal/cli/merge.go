package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/config"
)

func init() { register(mergeCommand) }

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge REPORT.json...",
		Short: "Join the shards of a gate into one verdict",
		Long: `Reads what "clonegate gate --shard I/N --json" printed for each shard.
A page that no shard gated can never give PASS.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: "  clonegate merge shard-1.json shard-2.json --junit gate.xml",
		Args:    cobra.MinimumNArgs(1),
	}
	files := addReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := files.begin(args...); err != nil {
			return err
		}
		report, err := config.Merge(args...)
		return files.publishRun(cmd, "the shards", report, err)
	}
	return cmd
}
