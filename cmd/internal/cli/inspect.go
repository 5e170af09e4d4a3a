package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/outfile"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/reports/archivereport"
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
		files := outfile.Files[*archivereport.ArchiveView]{{Flag: "-o", Path: *output, Kind: outfile.HTML, Render: writeArchiveView, Private: true}}
		if err := files.Begin(nil, args[0]); err != nil {
			return err
		}
		inspection, err := archive.Inspect(args[0])
		if err == nil && *output != "" {
			err = writeInspection(cmd.Context(), files, inspection, *noExtract)
		}
		if err == nil {
			err = command.Print(cmd, inspection, archivereport.InspectText)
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

func writeInspection(ctx context.Context, files outfile.Files[*archivereport.ArchiveView], inspection *archive.Inspection, noExtract bool) (err error) {
	view := archivereport.ArchiveView{Inspection: inspection, WhyNoGraph: "a damaged archive is never replayed"}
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
	return files.Write(&view)
}

// writeArchiveView leaves the page empty until there is a view.
func writeArchiveView(w io.Writer, view *archivereport.ArchiveView) error {
	if view == nil {
		return nil
	}
	return archivereport.InspectHTML(w, *view)
}
