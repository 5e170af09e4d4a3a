// Package cli is the clonegate command line. Each command has a file, parses its
// flags, calls one library function and hands the result to a renderer.
package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
)

var commands []func() *cobra.Command

// register adds a subcommand. Each command's file calls it from init.
func register(build func() *cobra.Command) { commands = append(commands, build) }

// Main runs clonegate with args and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	return command.Run(Root(), args, stdout, stderr)
}

// Root builds the tree of commands.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:   "clonegate",
		Short: "Does this copy of a web app behave like the original?",
		Long: `clonegate archives a live page so that it replays offline, and checks with
evidence whether a copy behaves like its original.

Exit codes of a gate: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: `  clonegate demo
  clonegate gate https://example.com --out example.archive
  clonegate gate https://example.com --against https://staging.example.com`,
	}
	for _, build := range commands {
		root.AddCommand(build())
	}
	return root
}
