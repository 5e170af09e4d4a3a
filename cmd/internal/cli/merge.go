package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/textfile"
)

func init() { register(mergeCommand) }

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge REPORT.json...",
		Short: "Join the shards of a gate or a check into one verdict",
		Long: `Reads what "clonegate gate" or "clonegate check" printed for each shard, with --shard I/N --json.
A missing shard can never give PASS, and one that is given twice is refused.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: "  clonegate merge shard-1.json shard-2.json --junit gate.xml --markdown summary.md",
		Args:    cobra.MinimumNArgs(1),
	}
	files := addReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := files.begin(args...); err != nil {
			return err
		}
		if isOfCheck(args[0]) {
			report, err := judge.MergeShards(settings.FlagTerms, args...)
			return files.publishOne(cmd, "the shards", report, err)
		}
		report, err := config.Merge(args...)
		return files.publishRun(cmd, "the shards", report, err)
	}
	return cmd
}

// isOfCheck is true for a report that has journeys where a gate's run has pages. What is wrong with a file is left to the merge to say.
func isOfCheck(path string) bool {
	var report struct{ Journeys json.RawMessage }
	data, err := textfile.Read(path, shard.MaxReportBytes)
	return err == nil && json.Unmarshal(data, &report) == nil && report.Journeys != nil
}
