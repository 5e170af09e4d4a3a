package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/fixtures"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
)

func init() { register(demoCommand) }

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Gate a built-in page, and then a subtly broken copy of it",
		Long: `Serves a page with motion on loopback, and gates it against its own archive,
which passes, and against a copy with one small change, which fails.

Exit codes: 0 both gates answered as they should, 3 otherwise.`,
		Example: "  clonegate demo",
		Args:    cobra.NoArgs,
		RunE:    runDemo,
	}
}

func runDemo(cmd *cobra.Command, _ []string) error {
	site, err := fixtures.StartDemo()
	if err != nil {
		return err
	}
	defer site.Close()
	ctx, closeBrowser := chromium.Share(cmd.Context())
	defer closeBrowser()

	demo := output.Demo{Change: site.Change}
	if demo.Faithful, err = gate.Check(ctx, site.Original, gate.AllowPrivateNetwork()); err != nil {
		return err
	}
	if demo.Broken, err = gate.Check(ctx, site.Original, gate.AllowPrivateNetwork(), gate.Against(site.Broken)); err != nil {
		return err
	}
	if err := command.Print(cmd, demo, output.DemoText); err != nil {
		return err
	}
	if demo.Faithful.Verdict != gate.Pass || demo.Broken.Verdict != gate.Fail {
		fmt.Fprintf(cmd.ErrOrStderr(), "clonegate: the demo should give PASS and FAIL, and gave %s and %s; run `clonegate doctor`, and please report it\n",
			demo.Faithful.Verdict, demo.Broken.Verdict)
		return command.Exit(command.NoVerdict)
	}
	return nil
}
