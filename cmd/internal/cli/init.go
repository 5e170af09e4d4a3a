package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/cmd/internal/scaffold"
)

func init() { register(initCommand) }

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [URL]",
		Short: "Write a clonegate.yaml for the project in this folder",
		Long: `Reads package.json, and writes how the app is built and started. It knows Vite, Next.js and a static folder.
With a URL, you start the app yourself. It runs nothing, and replaces no file.

Exit codes: 0 written, 3 nothing written.`,
		Example: "  clonegate init\n  clonegate init --workflow\n  clonegate init http://localhost:3000",
		Args:    cobra.MaximumNArgs(1),
	}
	workflow := cmd.Flags().Bool("workflow", false, "also write a GitHub Actions workflow that checks each pull request")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		result, err := scaffold.Init(dir, cmp.Or(args...), *workflow)
		if err != nil {
			return err
		}
		return command.Print(cmd, result, output.Init)
	}
	return cmd
}
