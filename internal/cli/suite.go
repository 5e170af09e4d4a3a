package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/internal/command"
	"github.com/clonegate/clonegate/internal/render"
	"github.com/clonegate/clonegate/internal/shard"
	"github.com/clonegate/clonegate/internal/suite"
	"github.com/clonegate/clonegate/internal/suite/runner"
)

func init() { register(suiteCommand) }

func suiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suite [packages] [-- test flags]",
		Short: "Run Go tests that use the gate, and exit with their combined verdict",
		Long: `Runs go test, or ginkgo, over the packages, never from the cache.

Exit codes:
  3  a package did not build, panicked, timed out or ran no spec, or a check gave no verdict
  1  otherwise, a spec failed on a residual or an ordinary assertion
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
		if err := files.clear(); err != nil {
			return err
		}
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
		result, err := runner.Run(cmd.Context(), options)
		if err != nil {
			return err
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

Exit codes are those of clonegate suite, and 3 if a shard is missing.`,
	}
	files := addSuiteFiles(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result := suite.MergeFiles(args)
		if err := files.clear(); err != nil {
			return err
		}
		return files.finish(cmd, result)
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

// clear empties the files before the run, so that a bad path shows at once, and a run that is killed leaves no earlier PASS.
func (f *suiteFiles) clear() error {
	return errors.Join(writeSuiteFile(f.report, os.O_TRUNC, nil), writeSuiteFile(f.junit, os.O_TRUNC, nil))
}

func (f *suiteFiles) finish(cmd *cobra.Command, result *suite.Result) error {
	if !cmd.Flags().Changed("summary") {
		f.summary = os.Getenv("GITHUB_STEP_SUMMARY")
	}
	rendered := func(write func(io.Writer, *suite.Result) error) []byte {
		var text bytes.Buffer
		_ = write(&text, result) // a buffer takes everything
		return text.Bytes()
	}
	err := errors.Join(
		writeSuiteFile(f.report, os.O_TRUNC, rendered(render.SuiteJSON)),
		writeSuiteFile(f.junit, os.O_TRUNC, rendered(render.SuiteJUnit)),
		writeSuiteFile(f.summary, os.O_APPEND, rendered(render.SuiteMarkdown)),
	)
	if err == nil {
		err = command.Print(cmd, result, render.SuiteText)
	}
	if err != nil {
		return err
	}
	return command.Exit(result.ExitCode())
}

func writeSuiteFile(path string, mode int, content []byte) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
