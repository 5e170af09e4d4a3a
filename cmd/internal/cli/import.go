package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/reports/archivereport"
)

func init() { register(importCommand) }

func importCommand() *cobra.Command {
	var out string
	var options archive.ImportOptions
	cmd := &cobra.Command{
		Use:   "import FILE --out DIR",
		Short: "Make an archive from a HAR, WARC or WACZ file",
		Long: `Import makes a sealed archive from a .har, a zipped HAR, a .warc, a .warc.gz or a
.wacz. It keeps every entry, lists those without a body, and removes credentials.

Exit codes: 0 published, with or without gaps, 3 nothing published.`,
		Example: `  clonegate import shop.har --out shop.archive
  clonegate import crawl.wacz --out site.archive
  clonegate import session.har --out cart.archive --url https://example.com/cart`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"har", "json", "zip", "warc", "gz", "wacz"}, cobra.ShellCompDirectiveFilterFileExt
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := archive.Import(cmd.Context(), args[0], out, options)
			if err != nil {
				return err
			}
			return command.Print(cmd, result, archivereport.ImportText)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "the `DIR` of the new archive, which must not exist")
	flags.StringVar(&options.URL, "url", "", "the `URL` that a replay opens (default: the file's first page)")
	flags.StringArrayVar(&options.VolatileQueryKeys, "volatile-query-key", nil, "ignore this query `KEY` when matching requests (repeatable)")
	flags.StringArrayVar(&options.KeptCookies, "keep-cookie", nil, "store the value of the cookie `NAME` (repeatable)")
	return cmd
}
