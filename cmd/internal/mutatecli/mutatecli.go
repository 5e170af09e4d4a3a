// Package mutatecli is the command line of the mutate program.
package mutatecli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports/mutatereport"
)

// Main runs mutate with the given arguments and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	return command.Run(Root(), args, stdout, stderr)
}

// Root builds the tree of commands.
func Root() *cobra.Command {
	var options mutate.Options
	root := measuring(&options, mutate.Run, &cobra.Command{
		Use:   "mutate [id...]",
		Short: "Put known bugs back, one at a time, and check that the test meant for each one fails",
		Long: `Put known bugs back, one at a time, and check that the test meant for each one fails.
The working tree is never written.

Exit codes: 0 all caught, 1 a bug survived or the wrong test caught it,
2 not all measured, 3 could not run.`,
		Example: `  mutate record HEAD                  # turn a bug fix into an entry
  mutate                              # run all of mutations/
  mutate --changed main --partial-ok  # only what this branch touches
  mutate generate --changed main      # make up bugs on this branch's lines`,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	})
	root.PersistentFlags().StringVarP(&options.Dir, "dir", "C", "", "work in the Go module that holds `DIR`")
	root.PersistentFlags().StringVar(&options.Corpus, "corpus", "", "the `DIR` of entries (default mutations/ beside go.mod, or else beside go.work)")
	timeoutFlag(root, &options)
	root.AddCommand(checkCommand(&options), recordCommand(&options), generateCommand(&options), listCommand(&options), showCommand(&options), mergeCommand(&options))
	return root
}

func checkCommand(options *mutate.Options) *cobra.Command {
	var fix bool
	check := func(ctx context.Context, options mutate.Options) (*mutate.Report, error) {
		if fix {
			return mutate.Mend(ctx, options)
		}
		return mutate.Check(ctx, options)
	}
	cmd := measuring(options, check, &cobra.Command{
		Use:   "check [id...]",
		Short: "Verify that every entry still applies and compiles, and with --fix mend those whose code moved",
	})
	cmd.Flags().BoolVar(&fix, "fix", false, "find code and tests that moved, and rewrite the place of each entry that is CAUGHT there")
	timeoutFlag(cmd, options)
	return cmd
}

// measuring makes cmd select entries, measure them and report.
func measuring(options *mutate.Options, measure func(context.Context, mutate.Options) (*mutate.Report, error), cmd *cobra.Command) *cobra.Command {
	files := outputFlags(cmd, options)
	filterFlags(cmd, options)
	jobsFlag(cmd, options)
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		options.IDs = ids
		if err := options.Validate(); err != nil {
			return err
		}
		return files.publish(cmd, nil, func() (*mutate.Report, error) { return measure(cmd.Context(), *options) })
	}
	return cmd
}

func filterFlags(cmd *cobra.Command, options *mutate.Options) {
	cmd.Flags().StringVar(&options.Changed, "changed", "", "only entries that changed since git revision `REF`, or whose test depends on what did")
	cmd.Flags().StringVar(&options.Shard, "shard", "", "only shard `I/N` of the entries, with I from 1")
}

func jobsFlag(cmd *cobra.Command, options *mutate.Options) {
	cmd.Flags().IntVarP(&options.Jobs, "jobs", "j", 0, "have `N` in hand at once (default one for each CPU, up to 8)")
}

func timeoutFlag(cmd *cobra.Command, options *mutate.Options) {
	cmd.Flags().DurationVar(&options.Timeout, "timeout", 0, "limit each patched test run, such as 30s (default 10s plus 5 times the unpatched run)")
}

func listCommand(options *mutate.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [id...]",
		Short: "List the entries",
		RunE: func(cmd *cobra.Command, ids []string) error {
			options.IDs = ids
			entries, err := mutate.List(cmd.Context(), *options)
			if err != nil {
				return err
			}
			return command.Print(cmd, entries, mutatereport.ListText)
		},
	}
	filterFlags(cmd, options)
	return cmd
}

func showCommand(options *mutate.Options) *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Print the change that an entry makes, as a diff",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			preview, err := mutate.Show(cmd.Context(), *options, args[0])
			if err == nil {
				err = command.Print(cmd, preview, mutatereport.PreviewText)
			}
			if err == nil && preview.Status == mutate.NotApplied {
				return command.Exit(gate.Incomplete.ExitCode())
			}
			return err
		},
	}
}

func mergeCommand(options *mutate.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge REPORT.json...",
		Short:   "Join the --json reports of shards into one verdict",
		Example: "  mutate --shard 1/2 --partial-ok --json > 1.json\n  mutate --shard 2/2 --partial-ok --json > 2.json\n  mutate merge 1.json 2.json",
		Args:    cobra.MinimumNArgs(1),
	}
	files := outputFlags(cmd, options)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return files.publish(cmd, paths, func() (*mutate.Report, error) { return mutate.Merge(paths, options.PartialOK) })
	}
	return cmd
}
