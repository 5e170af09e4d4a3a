package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/cmd/internal/tools"
	"github.com/clonegate/clonegate/dossier"
)

var dossierCommands []func() *cobra.Command

// registerDossier adds a subcommand of `clonegate dossier`. Each one's file calls it from init.
func registerDossier(build ...func() *cobra.Command) {
	dossierCommands = append(dossierCommands, build...)
}

func init() {
	register(dossierCommand)
	registerDossier(dossierIngestCommand, dossierRoutesCommand, dossierCasesCommand, dossierFlagCommand, dossierResolveCommand)
}

func dossierCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dossier",
		Short: "Turn an Express or Next.js app into a spec for its rebuild",
		Long: `The dossier reads an app's repo, and asks about what nobody decided.
Its state is kept in the repo's .dossier folder.`,
		Example: `  clonegate dossier ingest ./shop
  clonegate dossier flag ./shop "GET /cart ignores the coupon"
  clonegate dossier cases ./shop --interactive`,
		// Without RunE, cobra answers an unknown subcommand with help and exit code 0.
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown command %q; see %s --help", args[0], cmd.CommandPath())
			}
			return cmd.Help()
		},
	}
	for _, build := range dossierCommands {
		cmd.AddCommand(build())
	}
	return cmd
}

// repoOrHere is the optional REPO argument.
func repoOrHere(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

// dossierArgs is cobra.RangeArgs with the usage line in its error.
func dossierArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}

func dossierIngestCommand() *cobra.Command {
	var interactive bool
	cmd := &cobra.Command{
		Use:   "ingest [REPO]",
		Short: "Read an app's routes, configuration, tests and comments, without running it",
		Args:  dossierArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := tools.IngestRepo(withTerminalAsker(cmd), tools.IngestInput{Path: repoOrHere(args), Interactive: interactive})
			if err != nil {
				return err
			}
			return command.Print(cmd, result, dossiertext.Ingest)
		},
	}
	cmd.Flags().BoolVarP(&interactive, "interactive", "i", false, "in a monorepo, ask which app is meant")
	return cmd
}

func dossierRoutesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "routes [REPO]",
		Short: "List the routes that the last ingest found",
		Args:  dossierArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			state, err := dossier.Load(repoOrHere(args))
			if err != nil {
				return err
			}
			return command.Print(cmd, state.Evidence.Routes, dossiertext.Routes)
		},
	}
}

func dossierCasesCommand() *cobra.Command {
	in := tools.QueueInput{Limit: math.MaxInt}
	cmd := &cobra.Command{
		Use:   "cases [REPO]",
		Short: "Show the open cases with their evidence, or walk through them",
		Args:  dossierArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.RepoPath = repoOrHere(args)
			queue, err := tools.CaseQueue(withTerminalAsker(cmd), in)
			if err != nil {
				return err
			}
			return command.Print(cmd, queue, dossiertext.Queue)
		},
	}
	cmd.Flags().BoolVarP(&in.Interactive, "interactive", "i", false, "on a terminal, ask about each open case")
	cmd.Flags().BoolVar(&in.All, "all", false, "show closed cases too")
	return cmd
}

func dossierFlagCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "flag REPO DESCRIPTION",
		Short:   "Record a bug that you know of, so that the rebuild does not copy it",
		Example: `  clonegate dossier flag . "GET /users/:id answers 200 for an unknown id"`,
		Args:    dossierArgs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := dossier.FlagBug(args[0], args[1])
			if err != nil {
				return err
			}
			return command.Print(cmd, result, dossiertext.FlaggedBug)
		},
	}
}

func dossierResolveCommand() *cobra.Command {
	var note string
	cmd := &cobra.Command{
		Use:     "resolve REPO ID intentional|bug",
		Short:   "Decide a case, whatever its status",
		Example: `  clonegate dossier resolve . case-1a2b3c4d5e bug --note "It should answer 404."`,
		Args:    dossierArgs(3, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			decided, err := dossier.Resolve(args[0], args[1], dossier.Decision(args[2]), note)
			if err != nil {
				return err
			}
			return command.Print(cmd, decided, dossiertext.Case)
		},
	}
	cmd.Flags().StringVar(&note, "note", "", "why, or what should happen instead")
	return cmd
}
