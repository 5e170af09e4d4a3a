package mutatecli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports/mutatereport"
)

func recordCommand(options *mutate.Options) *cobra.Command {
	var fix mutate.Fix
	cmd := &cobra.Command{
		Use:   "record [COMMIT | A..B]",
		Short: "Write the entry that undoes a bug fix, or each one of a range, once a test catches it",
		Example: `  mutate record                # the uncommitted fix
  mutate record HEAD           # one commit
  mutate record v1.0.0..HEAD   # every commit whose undoing fails a test
  mutate record --mutant ID    # a mutant that mutate generate made`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				fix.Commit = args[0]
			}
			if strings.Contains(fix.Commit, "..") {
				return recordRange(cmd, *options, fix)
			}
			return recordOne(cmd, *options, fix)
		},
	}
	cmd.Flags().StringVar(&fix.Mutant, "mutant", "", "record the generated mutant with this `ID`, in place of a fix")
	cmd.Flags().StringVar(&fix.ID, "id", "", "the entry's `NAME` (default from the commit's subject)")
	cmd.Flags().StringVar(&fix.Why, "why", "", "a `SENTENCE` on what went wrong (default the commit's subject)")
	cmd.Flags().StringVar(&fix.Package, "package", "", "look for the test only in `DIR`, from the module's root")
	cmd.Flags().StringVar(&fix.Expect, "expect", "", "the `TEST` that must catch the bug")
	cmd.Flags().StringSliceVar(&fix.Tags, "tags", nil, "build with these `TAGS`, and keep them in the entry")
	jobsFlag(cmd, options)
	timeoutFlag(cmd, options)
	return cmd
}

func recordOne(cmd *cobra.Command, options mutate.Options, fix mutate.Fix) error {
	recording, err := mutate.Record(cmd.Context(), options, fix)
	if err != nil {
		return err
	}
	if err := command.Print(cmd, recording, mutatereport.RecordingText); err != nil {
		return err
	}
	return command.Exit(recording.Status.Verdict().ExitCode())
}

func recordRange(cmd *cobra.Command, options mutate.Options, fix mutate.Fix) error {
	history, err := mutate.RecordRange(cmd.Context(), options, fix)
	if err != nil {
		return err
	}
	if err := command.Print(cmd, history, mutatereport.HistoryText); err != nil {
		return err
	}
	return command.Exit(history.Verdict().ExitCode())
}
