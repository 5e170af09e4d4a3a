package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/fixtures"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
)

func init() { register(demoCommand) }

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Record a small app, and check a harmless rebuild and a faulty one",
		Long: `Serves a shop's basket on loopback, and records it. A rebuild with other names and markup passes.
One with a wrong token as well fails, with its line.

Exit codes: 0 both checks answered as they should, 3 otherwise.`,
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

	scratch, remove, err := tempdir.Make("clonegate-demo-")
	if err != nil {
		return err
	}
	defer remove()

	var demo output.Demo
	dir, local := filepath.Join(scratch, "baseline"), gate.AllowPrivateNetwork()
	if demo.Recording, err = baseline.Record(ctx, site.Original, dir, local, gate.Seed(1)); err != nil {
		return err
	}
	if demo.Rebuilt, err = baseline.Check(ctx, dir, local, gate.Against(site.Rebuilt)); err != nil {
		return err
	}
	if demo.Broken, err = baseline.Check(ctx, dir, local, gate.Against(site.Broken)); err != nil {
		return err
	}
	if err := command.Print(cmd, demo, output.DemoText); err != nil {
		return err
	}
	if demo.Rebuilt.Verdict != gate.Pass || demo.Broken.Verdict != gate.Fail {
		fmt.Fprintf(cmd.ErrOrStderr(), "clonegate: the demo should give PASS and FAIL, and gave %s and %s; run `clonegate doctor`, and please report it\n",
			demo.Rebuilt.Verdict, demo.Broken.Verdict)
		return command.Exit(command.NoVerdict)
	}
	return nil
}
