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
		Use:   "import FILE.har --out DIR",
		Short: "Make an archive from a HAR saved by a browser or a proxy",
		Long: `Import makes a sealed archive from a HAR file. It keeps every entry, lists those
without a body, and removes credentials from URLs, headers and request bodies.
Response bodies are kept as they are.

Exit codes: 0 published, with or without gaps, 3 nothing published.`,
		Example: `  clonegate import shop.har --out shop.archive
  clonegate import session.har --out cart.archive --url https://example.com/cart`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"har", "json"}, cobra.ShellCompDirectiveFilterFileExt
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
	flags.StringVar(&options.URL, "url", "", "the `URL` that a replay opens (default: the HAR's first page)")
	flags.StringArrayVar(&options.VolatileQueryKeys, "volatile-query-key", nil, "ignore this query `KEY` when matching requests (repeatable)")
	flags.StringArrayVar(&options.KeptCookies, "keep-cookie", nil, "store the value of the cookie `NAME` (repeatable)")
	return cmd
}
