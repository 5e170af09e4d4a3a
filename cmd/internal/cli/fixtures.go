package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/fixtures"
)

func init() { register(fixturesCommand) }

func fixturesCommand() *cobra.Command {
	var options fixtures.Options
	cmd := &cobra.Command{
		Use:   "fixtures",
		Short: "Serve three sites with known behaviour on 127.0.0.1",
		Long: `Serves the motion, capability and cross-origin sites until interrupted.
Each says what is true of it in /manifest.json.

The motion site loads GSAP from the nearest node_modules that has it.`,
		Example: `  clonegate fixtures --port 8100
  clonegate gate http://127.0.0.1:8100/ --allow-private-network`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sites, err := fixtures.Start(options)
			if err != nil {
				return err
			}
			defer sites.Close()
			if err := command.Print(cmd, sites, output.Fixtures); err != nil {
				return err
			}
			<-cmd.Context().Done()
			return nil
		},
	}
	cmd.Flags().IntVar(&options.Port, "port", 0, "the first of three consecutive ports (default: free ones)")
	cmd.Flags().StringVar(&options.NodeModules, "node-modules", "", "the node_modules `directory` that holds gsap (default: the nearest)")
	return cmd
}
