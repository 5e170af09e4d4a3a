package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/outfile"
	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// reportFiles are the reports that a gate was asked to write.
type reportFiles struct{ html, junit, markdown string }

func addReportFlags(cmd *cobra.Command) *reportFiles {
	f := &reportFiles{}
	cmd.Flags().StringVar(&f.html, "html", "", "also write the report as one HTML page to this `file`")
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write the report as JUnit XML to this `file`")
	cmd.Flags().StringVar(&f.markdown, "markdown", "", "also write a summary for a pull request to this `file`")
	return f
}

// errUnfinished stands in each report until the run ends.
var errUnfinished = errors.New("the run did not finish")

func filesFor[R any](f *reportFiles, html, junit, markdown func(io.Writer, R) error) outfile.Files[R] {
	return outfile.Files[R]{
		{Flag: "--html", Path: f.html, Kind: outfile.HTML, Render: html},
		{Flag: "--junit", Path: f.junit, Kind: outfile.JUnit, Render: junit},
		{Flag: "--markdown", Path: f.markdown, Kind: outfile.SummaryAt(f.markdown), Render: markdown},
	}
}

func (f *reportFiles) ofRun() outfile.Files[*config.Report] {
	return filesFor(f, gatereport.RunHTML, gatereport.RunJUnit, gatereport.RunMarkdown)
}

// begin comes between the check of the command line and the work. inputs are the command's other files and directories.
func (f *reportFiles) begin(inputs ...string) error {
	return f.ofRun().Begin(withoutVerdict("the run", errUnfinished), inputs...)
}

func withoutVerdict(name string, cause error) *config.Report {
	return &config.Report{Verdict: gate.NoVerdict, Pages: []config.Result{{Name: name, Verdict: gate.NoVerdict, Error: settings.FlagTerms.Text(cause)}}}
}

func (f *reportFiles) publishOne(cmd *cobra.Command, target string, report *gate.Report, err error) error {
	if err != nil {
		return f.publishRun(cmd, redact.URL(target), nil, err)
	}
	if len(report.Causes) > 0 {
		report.Accept = cmp.Or(acceptLine(cmd), report.Accept)
	}
	unwritten := errors.Join(filesFor(f, gatereport.HTML, gatereport.JUnit, gatereport.Markdown).Write(report), annotate(cmd, report))
	if report.Shard != "" {
		text := func(w io.Writer, shard judge.ShardReport) error { return gatereport.Text(w, shard.Report) }
		return publishVerdict(cmd, judge.AsShard(report), report.Verdict, text, unwritten)
	}
	return publishVerdict(cmd, report, report.Verdict, gatereport.Text, unwritten)
}

// publishRun writes the files after an error too, so that they say why there is no verdict.
func (f *reportFiles) publishRun(cmd *cobra.Command, name string, report *config.Report, err error) error {
	if err != nil {
		report = withoutVerdict(name, err)
	}
	unwritten := f.ofRun().Write(report)
	if err != nil {
		return errors.Join(err, unwritten)
	}
	var pages []*gate.Report
	for _, page := range report.Pages {
		if page.Report != nil {
			pages = append(pages, page.Report)
		}
	}
	return publishVerdict(cmd, report, report.Verdict, gatereport.RunText, errors.Join(unwritten, annotate(cmd, pages...)))
}

// annotate has GitHub Actions show each cause on its line. The runner reads stderr too, and stdout may be JSON.
func annotate(cmd *cobra.Command, reports ...*gate.Report) error {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	repo := os.Getenv("GITHUB_WORKSPACE")
	dir, err := filepath.Rel(repo, here)
	if err != nil || !filepath.IsLocal(dir) {
		repo, dir = here, "."
	}
	return gatereport.Annotations(cmd.ErrOrStderr(), os.DirFS(repo), filepath.ToSlash(dir), reports...)
}

func publishVerdict[T any](cmd *cobra.Command, report T, verdict gate.Verdict, text func(io.Writer, T) error, unwritten error) error {
	// Under --json stdout holds one document, and that must be the error.
	if unwritten != nil && command.JSON(cmd) {
		return unwritten
	}
	if err := errors.Join(unwritten, command.Print(cmd, report, text)); err != nil {
		return err
	}
	return command.Exit(verdict.ExitCode())
}
