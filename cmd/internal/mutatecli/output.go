package mutatecli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/outfile"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports/mutatereport"
)

// outputs are the report files that a command was asked for.
type outputs struct {
	junit, stryker string
	options        *mutate.Options
}

func outputFlags(cmd *cobra.Command, options *mutate.Options) *outputs {
	o := &outputs{options: options}
	cmd.Flags().BoolVar(&options.PartialOK, "partial-ok", false, "exit 0 although entries were left out, if the rest are good")
	cmd.Flags().StringVar(&o.junit, "junit", "", "also write JUnit XML to `FILE`")
	cmd.Flags().StringVar(&o.stryker, "stryker", "", "also write mutation-testing-report-schema JSON to `FILE`")
	return o
}

// outcome is a report, or the reason why there is none.
type outcome struct {
	report *mutate.Report
	err    error
}

func (o *outputs) files() outfile.Files[outcome] {
	junit := func(w io.Writer, run outcome) error {
		if run.err != nil {
			return mutatereport.ErrorJUnit(w, run.err)
		}
		return mutatereport.JUnit(w, run.report)
	}
	// The format cannot say that a run has no verdict, so the file is then empty.
	stryker := func(w io.Writer, run outcome) error {
		if run.err != nil {
			return nil
		}
		if run.report.Root != "" {
			return mutatereport.Stryker(w, run.report, workspaceFS(run.report.Root))
		}
		// A merged report came from files, and may name nothing outside the directory.
		return mutatereport.Stryker(w, run.report, os.DirFS(cmp.Or(o.options.Dir, ".")))
	}
	return outfile.Files[outcome]{
		{Flag: "--junit", Path: o.junit, Kind: outfile.JUnit, Render: junit},
		{Flag: "--stryker", Path: o.stryker, Kind: outfile.Stryker, Render: stryker},
	}
}

// annotate marks each finding on its line, under GitHub Actions. That reads stderr too, which leaves stdout to --json.
func annotate(cmd *cobra.Command, report *mutate.Report) error {
	// A merged report has no root, and its shards have marked their own.
	if os.Getenv("GITHUB_ACTIONS") != "true" || report.Root == "" {
		return nil
	}
	out := cmd.OutOrStdout()
	if command.JSON(cmd) {
		out = cmd.ErrOrStderr()
	}
	return mutatereport.Annotations(out, report, fromCheckout(report.Root))
}

// fromCheckout names dir from the top of its git repository, as annotations name files.
func fromCheckout(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			relative, _ := filepath.Rel(top, dir)
			return filepath.ToSlash(relative)
		}
	}
	return "."
}

// workspaceFS opens a path from a module's root, which may lead into another module of its workspace.
type workspaceFS string

func (root workspaceFS) Open(name string) (fs.File, error) {
	return os.Open(filepath.Join(string(root), name))
}

// publish makes a report from inputs, prints it, writes the files, and ends the command with the verdict's exit code.
func (o *outputs) publish(cmd *cobra.Command, inputs []string, measure func() (*mutate.Report, error)) error {
	if err := o.files().Begin(outcome{err: errors.New("the run did not finish")}, inputs...); err != nil {
		return err
	}
	report, err := measure()
	unwritten := o.files().Write(outcome{report, err})
	// Under --json stdout holds one document, and that must be the error.
	if err != nil || unwritten != nil && command.JSON(cmd) {
		return errors.Join(err, unwritten)
	}
	if err := errors.Join(unwritten, annotate(cmd, report), command.Print(cmd, report, mutatereport.Text)); err != nil {
		return err
	}
	return command.Exit(report.Verdict.ExitCode())
}
