package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/reports/archivereport"
)

func init() { register(exportCommand) }

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export DIR -o FILE.wacz",
		Short: "Write an archive as a WACZ or WARC file",
		Long: `Export writes an archive or a crawled site in the formats that ReplayWeb.page, pywb
and other web archive tools read. The ending of FILE chooses: .wacz, .warc.gz or .warc.

Exit codes: 0 written, 3 nothing written.`,
		Example: `  clonegate export docs.archive -o docs.wacz`,
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	output := cmd.Flags().StringP("output", "o", "", "the `file` to write, which must not exist")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *output == "" {
			return errors.New("say where the file goes, with -o FILE.wacz")
		}
		result, err := archive.Export(cmd.Context(), args[0], *output)
		if err != nil {
			return err
		}
		return command.Print(cmd, result, archivereport.ExportText)
	}
	return cmd
}
