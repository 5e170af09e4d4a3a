package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/outfile"
	"github.com/clonegate/clonegate/cmd/internal/runner"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/reports/suitereport"
)

func init() { register(suiteCommand) }

func suiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suite [packages] [-- test flags]",
		Short: "Run Go tests that use the gate, and exit with their combined verdict",
		Long: `Runs go test, or ginkgo, over the packages, never from the cache.

Exit codes:
  1  a spec failed on a residual or an ordinary assertion
  3  otherwise, a package did not build, panicked, timed out or ran no spec, or a check gave no verdict
  2  otherwise, a spec failed only because a report was INCOMPLETE
  0  otherwise`,
		Example: `  clonegate suite ./...
  clonegate suite --ginkgo ./e2e -- -p --label-filter=smoke
  clonegate suite --shard 2/4 --report shard-2.json ./...
  clonegate suite merge shard-*.json`,
		Args: cobra.ArbitraryArgs,
	}
	var options runner.Options
	flags := cmd.Flags()
	flags.BoolVar(&options.Ginkgo, "ginkgo", false, "run the specs with ginkgo, which then gets the flags after --")
	part := flags.String("shard", "", "run only part `I/N` of the specs")
	flags.StringVar(&options.Artefacts, "artefacts", "", "keep the artefacts of failed specs under this `directory`")
	flags.StringVar(&options.Golden, "golden", "", "`record` the golden archives that are missing, or update them all")
	files := addSuiteFiles(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Shard, err = shard.Parse(*part); err != nil {
			return err
		}
		if !slices.Contains([]string{"", suite.RecordGoldens, suite.UpdateGoldens}, options.Golden) {
			return fmt.Errorf("--golden is %q; give record or update", options.Golden)
		}
		options.Packages, options.Output = args, cmd.OutOrStdout()
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			options.Packages, options.Flags = args[:dash], args[dash:]
		}
		if command.JSON(cmd) {
			options.Output = cmd.ErrOrStderr()
		}
		unfinished := func(cause error) *suite.Result { return runner.WithoutVerdict(cmd.Context(), options.Shard, cause) }
		if err := files.list(cmd).Begin(unfinished(errUnfinished)); err != nil {
			return err
		}
		result, err := runner.Run(cmd.Context(), options)
		if err != nil {
			return errors.Join(err, files.list(cmd).Write(unfinished(err)))
		}
		return files.finish(cmd, result)
	}
	cmd.AddCommand(suiteMergeCommand())
	return cmd
}

func suiteMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Give one verdict for the reports of a sharded run",
		Long: `Merges the files that each shard wrote with --report.

Exit codes are those of clonegate suite. A missing shard counts as a package that did not run.`,
	}
	files := addSuiteFiles(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := files.list(cmd).Begin(suite.WithoutVerdict(errUnfinished), args...); err != nil {
			return err
		}
		return files.finish(cmd, suite.Merge(args))
	}
	return cmd
}

// suiteFiles are the files that a result is written to.
type suiteFiles struct{ report, junit, summary string }

func addSuiteFiles(cmd *cobra.Command) *suiteFiles {
	files := &suiteFiles{}
	cmd.Flags().StringVar(&files.report, "report", "", "write the result as JSON to this `file`")
	cmd.Flags().StringVar(&files.junit, "junit", "", "write JUnit XML to this `file`")
	cmd.Flags().StringVar(&files.summary, "summary", "", "append a Markdown summary to this `file` (default $GITHUB_STEP_SUMMARY)")
	return files
}

func (f *suiteFiles) list(cmd *cobra.Command) outfile.Files[*suite.Result] {
	summary := outfile.File[*suite.Result]{Flag: "--summary", Path: f.summary, Kind: outfile.Markdown, Render: suitereport.Markdown}
	if !cmd.Flags().Changed("summary") {
		summary.Flag, summary.Path = outfile.StepSummaryVar, os.Getenv(outfile.StepSummaryVar)
	}
	return outfile.Files[*suite.Result]{
		{Flag: "--report", Path: f.report, Kind: outfile.SuiteJSON, Render: suitereport.JSON},
		{Flag: "--junit", Path: f.junit, Kind: outfile.JUnit, Render: suitereport.JUnit},
		summary,
	}
}

func (f *suiteFiles) finish(cmd *cobra.Command, result *suite.Result) error {
	return publishVerdict(cmd, result, result.Verdict, suitereport.Text, f.list(cmd).Write(result))
}
