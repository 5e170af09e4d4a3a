package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/internal/settings"
)

func init() { registerDossier(dossierCrawlCommand) }

func dossierCrawlCommand() *cobra.Command {
	var options dossier.CrawlOptions
	var flags func() (*settings.Values, error)
	cmd := &cobra.Command{
		Use:     "crawl REPO URL",
		Short:   "Visit the running app, and compare it with its source",
		Example: `  clonegate dossier crawl . http://localhost:3000 --allow-private-network`,
		Args:    dossierArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.MaxPages == 0 { // Crawl would take that for the default.
				return fmt.Errorf("a crawl visits from 1 to %d pages, not 0", dossier.MostPages)
			}
			given, err := flags()
			if err != nil {
				return err
			}
			options.Browser = given.Driving
			result, err := dossier.Crawl(cmd.Context(), args[0], args[1], options)
			if err != nil {
				return err
			}
			return command.Print(cmd, result, dossiertext.Crawl)
		},
	}
	flags = addSettings(cmd, settings.Crawl)
	cmd.Flags().IntVar(&options.MaxPages, "max-pages", dossier.DefaultMaxPages, "the most pages to visit")
	return cmd
}
