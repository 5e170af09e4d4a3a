package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/pass"
)

func init() { register(gateCommand) }

const defaultConfig = "clonegate.yaml"

type gateFlags struct {
	cmd     *cobra.Command
	driving *drivingFlags
	files   *reportFiles
	run     config.RunOptions

	config, against, compare string
	passes                   int
	measurePerturbation      bool
}

func addGateFlags(cmd *cobra.Command) *gateFlags {
	g, flags := &gateFlags{cmd: cmd, driving: addDrivingFlags(cmd), files: addReportFlags(cmd)}, cmd.Flags()
	flags.StringVar(&g.against, "against", "", "the URL or archive to hold against the reference")
	flags.StringVar(&g.run.Out, "out", "", "keep the captured archive as this `directory`, or a config's archives inside it")
	flags.IntVar(&g.passes, "passes", 3, "how often each side is driven")
	flags.StringVar(&g.compare, "compare", "strict", "strict, or visible for only what a visitor gets")
	flags.BoolVar(&g.measurePerturbation, "measure-perturbation", false, "also check whether clonegate's own clock and hooks change the page")
	flags.StringVar(&g.config, "config", "", "read pages, steps, tolerances and allow entries from this `file`")
	flags.StringVar(&g.run.Shard, "shard", "", "gate only every N-th page of the config, from the I-th, given as `I/N`")
	flags.BoolVar(&g.run.PartialOK, "partial-ok", false, "let a shard exit 0 if its own pages pass")
	completeWith(cmd, "compare", "strict", "visible")
	return g
}

func gateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate [TARGET] [--against TARGET] [--config FILE]",
		Short: "Check that a copy of a page behaves like the original",
		Long: `Drives both sides alike, several times each, and compares all that they do.
A TARGET is an http(s) URL or an archive's directory. The first is the reference.
With no --against and none in --config, the URL is compared with its own replay.
Without a TARGET, every page of --config, or of ./clonegate.yaml, is gated.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: `  clonegate gate https://example.com --out example.archive
  clonegate gate golden.archive --against http://localhost:3000 --allow-private-network
  clonegate gate https://example.com --against https://rebuild.example.com --compare visible
  clonegate gate --config clonegate.yaml --html report.html`,
		Args: cobra.MaximumNArgs(1),
	}
	g := addGateFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := g.beginReports(args); err != nil {
			return err
		}
		if len(args) == 1 {
			report, err := g.gateOne(args[0])
			return g.files.publishOne(cmd, args[0], report, err)
		}
		report, err := g.gateAll()
		return g.files.publishRun(cmd, cmp.Or(g.config, defaultConfig), report, err)
	}
	return cmd
}

func (g *gateFlags) gateOne(target string) (report *gate.Report, err error) {
	file := &config.File{}
	if g.config != "" {
		if file, err = config.Load(g.config); err != nil {
			return nil, err
		}
	}
	page := file.For(target)
	if err := g.override(&page); err != nil {
		return nil, err
	}
	switch {
	case g.against == "" && !file.Covers(target):
		return nil, fmt.Errorf("the against in %s is for another target; add --against, or list this page in the file", g.config)
	case len(page.Viewports) > 1:
		return nil, fmt.Errorf("a TARGET is gated in one viewport, and %s lists %d; choose one with --viewport, or leave the TARGET out", g.config, len(page.Viewports))
	}
	options := page.Options()
	if g.run.Out != "" {
		options = append(options, gate.Out(g.run.Out))
	}
	return gate.Check(g.cmd.Context(), target, options...)
}

func (g *gateFlags) gateAll() (*config.Report, error) {
	if _, missing := os.Stat(defaultConfig); g.config == "" && missing != nil {
		return nil, errors.New("there is nothing to gate; name a URL or an archive, or a list of pages with --config")
	}
	file, err := config.Load(cmp.Or(g.config, defaultConfig))
	if err != nil {
		return nil, err
	}
	for i := range file.Pages {
		page := &file.Pages[i]
		if g.against != "" && (page.Path == "" && len(file.Pages) > 1 || page.Path != "" && !strings.Contains(g.against, "://")) {
			return nil, errors.New("--against can stand for many pages only if it is a URL and each page has a path; give each page its own against in the config")
		}
		if err := g.override(page); err != nil {
			return nil, err
		}
	}
	return file.Run(g.cmd.Context(), g.run)
}

// override lets each flag that was given win over the config.
func (g *gateFlags) override(page *config.Page) error {
	o, err := g.driving.parse()
	if err != nil {
		return err
	}
	given, file := g.cmd.Flags().Changed, page.Driving
	if given("against") {
		page.Against = g.against
	}
	if given("compare") {
		page.Compare = gate.Comparison(strings.ToLower(g.compare))
	}
	if given("passes") {
		if page.Passes = g.passes; g.passes == 0 {
			return errors.New("--passes is 0; give 1 or more")
		}
	}
	if given("measure-perturbation") {
		page.MeasurePerturbation = g.measurePerturbation
	}
	if o.Settings.Width != 0 {
		page.Viewports = []config.Viewport{{Width: o.Settings.Width, Height: o.Settings.Height}}
	}
	if !given("allow-private-network") {
		o.AllowPrivateNetwork = file.AllowPrivateNetwork
	}
	if !given("clock") {
		o.RealClock = file.RealClock
	}
	if !given("only-host") {
		o.OnlyHosts = file.OnlyHosts
	}
	o.BlockHosts, o.AllowRequests = slices.Concat(file.BlockHosts, o.BlockHosts), slices.Concat(file.AllowRequests, o.AllowRequests)
	o.VolatileQueryKeys, o.KeepCookies = slices.Concat(file.VolatileQueryKeys, o.VolatileQueryKeys), slices.Concat(file.KeepCookies, o.KeepCookies)
	o.CAFile, o.StorageState, o.Interact = cmp.Or(o.CAFile, file.CAFile), cmp.Or(o.StorageState, file.StorageState), cmp.Or(o.Interact, file.Interact)
	o.Steps = file.Steps
	page.Driving = capture.Options(pass.Options(o).FilledFrom(pass.Options(file)))
	return nil
}
