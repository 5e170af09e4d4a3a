package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier"
)

func init() { registerDossier(dossierCrawlCommand) }

func dossierCrawlCommand() *cobra.Command {
	var options dossier.CrawlOptions
	cmd := &cobra.Command{
		Use:     "crawl REPO URL",
		Short:   "Visit the running app, and compare it with its source",
		Example: `  clonegate dossier crawl . http://localhost:3000 --allow-private-network`,
		Args:    dossierArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.MaxPages == 0 { // Crawl would take that for the default.
				return fmt.Errorf("a crawl visits from 1 to %d pages, not 0", dossier.MostPages)
			}
			result, err := dossier.Crawl(cmd.Context(), args[0], args[1], options)
			if err != nil {
				return err
			}
			return command.Print(cmd, result, dossiertext.Crawl)
		},
	}
	flags, browser := cmd.Flags(), &options.Browser
	flags.IntVar(&options.MaxPages, "max-pages", dossier.DefaultMaxPages, "the most pages to visit")
	flags.BoolVar(&browser.AllowPrivateNetwork, "allow-private-network", false, "permit localhost and private addresses")
	flags.StringArrayVar(&browser.OnlyHosts, "only-host", nil, "contact only this `host`; repeatable")
	flags.StringArrayVar(&browser.BlockHosts, "block-host", nil, "never contact this `host`; repeatable")
	flags.StringVar(&browser.CAFile, "ca-file", "", "trust the authorities in this PEM `file` too")
	flags.StringVar(&browser.StorageState, "storage-state", "", "log in with the cookies and storage in this `file`")
	return cmd
}
