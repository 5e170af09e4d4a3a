package cli

import (
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/doctor"
	"github.com/clonegate/clonegate/cmd/internal/output"
)

func init() { register(doctorCommand) }

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what was found on this machine, and how to get what is missing",
		Long: `Starts the browser, and looks for the programs that some commands need.

Exit codes: 0 the browser works, 3 it does not.`,
		Example: "  clonegate doctor\n  clonegate doctor --install",
		Args:    cobra.NoArgs,
	}
	install := cmd.Flags().Bool("install", false, "first fetch what is missing: Playwright's driver, and with it a Chromium")
	browserOnly := cmd.Flags().Bool("browser-only", false, "look for nothing but the browser")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *install {
			if err := doctor.Install(cmd.Context(), *browserOnly, cmd.ErrOrStderr()); err != nil {
				return err
			}
		}
		report := doctor.Examine(cmd.Context(), *browserOnly)
		if err := command.Print(cmd, report, output.DoctorText); err != nil || report.Ready {
			return err
		}
		return command.Exit(command.NoVerdict)
	}
	return cmd
}
