package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier/rebuild"
)

func init() { registerDossier(dossierHookCommand) }

func dossierHookCommand() *cobra.Command {
	var project string
	cmd := &cobra.Command{
		Use:   "hook guard|after",
		Short: "The Claude Code hooks of a rebuild package; its settings run them",
		Long: `guard is the PreToolUse hook: it reads a tool call on stdin, and blocks a write to a locked file.
after is the PostToolUse hook: it checks the locked files' hashes, and runs the visible tests.

Exit codes: 0 go on, 2 stop, with the reason on stderr.`,
		Args: dossierArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var checkup rebuild.Checkup
			var err error
			switch args[0] {
			case "guard":
				err = rebuild.BeforeTool(project, cmd.InOrStdin(), os.Environ())
			case "after":
				checkup, err = rebuild.AfterTool(cmd.Context(), project)
			default:
				return fmt.Errorf("unknown hook %q; usage: %s", args[0], cmd.UseLine())
			}
			switch {
			case err != nil:
				_ = dossiertext.Blocked(cmd.ErrOrStderr(), err)
			case len(checkup.Breaches) > 0:
				_ = dossiertext.BrokenLocks(cmd.ErrOrStderr(), checkup.Breaches)
			case checkup.Tests != nil:
				return dossiertext.HookTests(cmd.OutOrStdout(), checkup.Tests)
			default:
				return nil
			}
			return command.Exit(rebuild.HookBlock)
		},
	}
	cmd.Flags().StringVar(&project, "project", ".", "the package's `DIR`")
	return cmd
}
