package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/cmd/internal/tools"
	"github.com/clonegate/clonegate/dossier/rebuild"
)

func init() { registerDossier(dossierGenerateCommand, dossierSealCommand, dossierVerifyCommand) }

func dossierGenerateCommand() *cobra.Command {
	var in tools.GenerateInput
	cmd := &cobra.Command{
		Use:   "generate [REPO]",
		Short: "Run the app from a scratch copy, and write a locked rebuild package beside it",
		Long: `Run the app from a scratch copy, record tests from it, and write REPO-rebuild.

The app may write only inside that copy. If what it does raises a case, answer that and generate again.

Exit codes: 0 every route is proven, 2 written but with routes, lists or pages unproven, 3 nothing written.`,
		Args: dossierArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.RepoPath = repoOrHere(args)
			result, err := tools.GenerateSpec(cmd.Context(), in)
			if err != nil {
				return err
			}
			if err := command.Print(cmd, result, dossiertext.Rebuild); err != nil || result.Complete {
				return err
			}
			return command.Exit(2)
		},
	}
	cmd.Flags().StringVar(&in.AuthStorageStatePath, "storage-state", "", "a Playwright storage state `FILE`, to reach pages behind a login")
	return cmd
}

func dossierSealCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "seal [PACKAGE]",
		Short: "Move a package's held-out tests to a folder beside it, before the agent starts",
		Args:  dossierArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			sealed, err := tools.SealPackage(cmd.Context(), tools.SealInput{Path: repoOrHere(args)})
			if err != nil {
				return err
			}
			return command.Print(cmd, sealed, tools.SummarizeSeal)
		},
	}
}

func dossierVerifyCommand() *cobra.Command {
	var options rebuild.VerifyOptions
	cmd := &cobra.Command{
		Use:   "verify [PACKAGE]",
		Short: "Judge a finished rebuild: its locks, its heartbeat, its tests and its pages",
		Long: `Judge the rebuild in a package that generate wrote.
A route that no test saw succeed, or a list that was only seen empty, rules out a PASS.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Args: dossierArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			verification, err := rebuild.Verify(cmd.Context(), repoOrHere(args), options)
			if err != nil {
				return err
			}
			if err := command.Print(cmd, verification, dossiertext.Verification); err != nil {
				return err
			}
			return command.Exit(verification.ExitCode())
		},
	}
	cmd.Flags().StringVar(&options.URL, "url", "", "judge the rebuild that is running at `URL`, and do not start one")
	cmd.Flags().StringVar(&options.Sealed, "sealed", "", "the `DIR` that seal made, if it is no longer beside the package")
	cmd.Flags().StringVar(&options.StorageState, "storage-state", "", "a Playwright storage state `FILE` for the rebuild's pages behind a login")
	return cmd
}
