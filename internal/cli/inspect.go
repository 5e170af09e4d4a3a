package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/internal/command"
	"github.com/clonegate/clonegate/internal/render"
)

func init() { register(inspectCommand) }

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect DIR",
		Short: "Check an archive's hashes and list what it lacks",
		Long: `Inspect checks every file of an archive against its seal, and lists altered,
missing and extra files, then each gap in what was captured.

With -o it also writes one self-contained page: the same findings, the requests, the
transcript, a filmstrip, and each behaviour with its element, curve and source.

Exit codes: 0 complete, 1 hashes fail, 2 intact but incomplete, 3 not a readable archive.`,
		Example: `  clonegate inspect example.archive
  clonegate inspect example.archive -o report.html
  clonegate inspect example.archive --json`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	output := cmd.Flags().StringP("output", "o", "", "also write an HTML report to this `file`")
	noExtract := cmd.Flags().Bool("no-extract", false, "leave the filmstrip and the behaviours out of the report, so that no browser is needed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		inspection, err := archive.Inspect(args[0])
		if err == nil && *output != "" {
			err = writeInspection(cmd.Context(), *output, inspection, *noExtract)
		}
		if err == nil {
			err = command.Print(cmd, inspection, render.InspectText)
		}
		if err != nil {
			return err
		}
		if *output != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", *output)
		}
		return command.Exit(inspection.ExitCode())
	}
	return cmd
}

func writeInspection(ctx context.Context, path string, inspection *archive.Inspection, noExtract bool) (err error) {
	if err := checkReportPath(path, inspection.Archive); err != nil {
		return fmt.Errorf("-o %s: %w", path, err)
	}
	view := render.ArchiveView{Inspection: inspection, WhyNoGraph: "a damaged archive is never replayed"}
	if inspection.Integrity.OK {
		if view.Archive, err = archive.Open(inspection.Archive); err != nil {
			return err
		}
		view.WhyNoGraph = "--no-extract was given"
	}
	if view.Archive != nil && !noExtract {
		if view.Graph, err = extract.Run(ctx, inspection.Archive, extract.Options{Screenshots: true}); err != nil {
			return fmt.Errorf("%w (--no-extract writes the report without running the page)", err)
		}
	}
	var page bytes.Buffer
	if err := render.InspectHTML(&page, view); err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o600)
}

// checkReportPath refuses, before the page is run, a report that could not be written or that would break the archive's seal.
func checkReportPath(path, archiveDir string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return errors.New("that is a directory; name a file, such as report.html")
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return errors.New("its directory does not exist; create it first")
	}
	sealed, err := os.Stat(archiveDir)
	for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, sealed) {
			return errors.New("a file inside the archive would break its seal; write the report elsewhere")
		}
	}
	return err
}
