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
		Long: `clonegate explores a web app with no test written, holds later builds to what it found,
and names the line behind each difference. It also archives pages, so that they replay offline.

Exit codes of a check or a gate: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: `  clonegate demo
  clonegate init && clonegate record && clonegate check
  clonegate gate https://example.com --out example.archive
  clonegate gate https://example.com --against https://staging.example.com`,
	}
	for _, build := range commands {
		root.AddCommand(build())
	}
	return root
}
