package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/internal/evidence"
)

func init() { register(metamorphicCommand) }

const maxTrees = 100_000

func metamorphicCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "metamorphic",
		Short: "Measure how well elements stay paired when a node is inserted",
		Long: `Inserts an unrelated node into each of many seeded random trees, and counts the trees
in which an element is no longer paired with itself. It is a metric: no verdict
depends on it, and the exit code is 0 whatever it finds.`,
		Args: cobra.NoArgs,
	}
	seed := cmd.Flags().Uint64("seed", 1, "the seed of the trees")
	trees := cmd.Flags().Int("trees", 400, "how many trees to try")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *trees < 1 || *trees > maxTrees {
			return fmt.Errorf("--trees is %d; give from 1 to %d", *trees, maxTrees)
		}
		return command.Print(cmd, evidence.Metamorphic(*seed, *trees), output.MetamorphicText)
	}
	return cmd
}
