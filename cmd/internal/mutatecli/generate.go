package mutatecli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/mutate"
)

func generateCommand(options *mutate.Options) *cobra.Command {
	var wanted mutate.Generation
	cmd := &cobra.Command{
		Use:   "generate [package or file...]",
		Short: "Make up small bugs, one at a time, and show those that no test notices",
		Long: `Make up small bugs, one at a time, and show those that no test notices.
Only the tests that reach a mutant run. The working tree is never written.

Exit codes: 0 all caught, 1 a mutant survived, 2 not all measured, 3 could not run.`,
		Example: `  mutate generate                  # the whole module
  mutate generate ./cart tax.go    # a package and a file
  mutate generate --changed main   # only the lines that this branch changed`,
	}
	files := outputFlags(cmd, options)
	cmd.Flags().StringVar(&options.Changed, "changed", "", "only lines that changed since git revision `REF`")
	cmd.Flags().StringVar(&options.Shard, "shard", "", "only shard `I/N` of the mutants, with I from 1")
	cmd.Flags().StringSliceVar(&wanted.Tests, "tests", nil, "run only the tests of these `PACKAGES` (default all that reach a mutant)")
	cmd.Flags().StringSliceVar(&wanted.Tags, "tags", nil, "build with these `TAGS`")
	cmd.Flags().BoolVar(&wanted.TimeoutsOK, "timeouts-ok", false, "exit 0 although mutants made tests hang, if the rest are caught")
	jobsFlag(cmd, options)
	timeoutFlag(cmd, options)
	cmd.RunE = func(cmd *cobra.Command, packages []string) error {
		wanted.Packages = packages
		if err := options.Validate(); err != nil {
			return err
		}
		return files.publish(cmd, nil, func() (*mutate.Report, error) { return mutate.Generate(cmd.Context(), *options, wanted) })
	}
	return cmd
}
