package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier/rebuild"
)

func init() { registerDossier(dossierCompareCommand) }

func dossierCompareCommand() *cobra.Command {
	var reference, against string
	var disposable bool
	cmd := &cobra.Command{
		Use:   "compare [REPO] --url REFERENCE --against COPY --disposable",
		Short: "Send the same requests to the original and to a rebuild in any language",
		Long: `Find the requests that the ingested app accepts, and send the same sequences to both servers.
It runs the app from a scratch copy if it can, and it creates and deletes data on both servers.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: `  clonegate dossier compare . --url http://localhost:3000 --against http://localhost:8080 --disposable`,
		Args:    dossierArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if reference == "" || against == "" {
				return errors.New("give the original's address with --url, and the rebuild's with --against")
			}
			if !disposable {
				return errors.New("compare creates, changes and deletes data on both servers; if theirs can be lost, say so with --disposable")
			}
			comparison, err := rebuild.Compare(cmd.Context(), repoOrHere(args), reference, against)
			if err != nil {
				return err
			}
			if err := command.Print(cmd, comparison, dossiertext.Comparison); err != nil {
				return err
			}
			return command.Exit(comparison.Verdict.ExitCode())
		},
	}
	cmd.Flags().StringVar(&reference, "url", "", "the `URL` at which the original runs")
	cmd.Flags().StringVar(&against, "against", "", "the `URL` at which the rebuild runs")
	cmd.Flags().BoolVar(&disposable, "disposable", false, "the data of both servers may be changed")
	return cmd
}
