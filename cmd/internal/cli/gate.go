package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

func init() { register(gateCommand) }

const defaultConfig = "clonegate.yaml"

func gateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gate [TARGET] [--against TARGET] [--config FILE]",
		Short: "Check that a copy of a page behaves like the original",
		Long: `Drives both sides alike, several times each, and compares all that they do.
A TARGET is an http(s) URL or an archive's directory. The first is the reference.
With no --against and none in --config, the URL is compared with its own replay.
Without a TARGET, every page of --config, or of ./clonegate.yaml, is gated.
If a TARGET is the archive of a whole site, each of its pages gets a verdict.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: `  clonegate gate https://example.com --out example.archive
  clonegate gate golden.archive --against http://localhost:3000 --allow-private-network
  clonegate gate https://example.com --against https://rebuild.example.com --compare visible
  clonegate gate --config clonegate.yaml --html report.html`,
		Args: cobra.MaximumNArgs(1),
	}
	flags, files := addSettings(cmd, settings.Gate), addReportFlags(cmd)
	var run config.RunOptions
	path := cmd.Flags().String("config", "", "read pages, steps, tolerances and allow entries from this `file`")
	cmd.Flags().StringVar(&run.Shard, "shard", "", "gate only every N-th page of the config, from the I-th, given as `I/N`")
	cmd.Flags().BoolVar(&run.PartialOK, "partial-ok", false, "let a shard exit 0 if its own pages pass")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// No report is touched if the command line is wrong.
		given, err := flags()
		if err != nil {
			return err
		}
		if err := checkShard(run, args, given.Against); err != nil {
			return err
		}
		if err := files.begin(slices.Concat(args, []string{given.Against, given.Out, cmp.Or(*path, defaultConfig), given.StorageState, given.CAFile})...); err != nil {
			return err
		}
		run.Options = given.For(settings.Gate)
		if len(args) == 1 {
			return gateTarget(cmd, files, *path, args[0], run)
		}
		report, err := gateAll(cmd.Context(), *path, run)
		return files.publishRun(cmd, cmp.Or(*path, defaultConfig), report, err)
	}
	return cmd
}

var errShardOfOne = errors.New("--shard, which --partial-ok goes with, divides the pages of a config or a site; leave them out, or the TARGET")

func checkShard(run config.RunOptions, args []string, against string) error {
	if len(args) == 1 && against == "" && (run.Shard != "" || run.PartialOK) {
		return errShardOfOne
	}
	_, err := shard.Parse(run.Shard)
	return err
}

// gateTarget gates one page, or each page of an archived site.
func gateTarget(cmd *cobra.Command, files *reportFiles, path, target string, run config.RunOptions) error {
	page, site, err := pageAt(path, target, run.Options)
	switch {
	case err != nil:
		return files.publishOne(cmd, target, nil, err)
	case site != nil:
		report, err := site.Run(cmd.Context(), run)
		return files.publishRun(cmd, redact.URL(target), report, err)
	case run.Shard != "" || run.PartialOK:
		return files.publishOne(cmd, target, nil, errShardOfOne)
	}
	report, err := gate.Check(cmd.Context(), target, page.Options()...)
	return files.publishOne(cmd, target, report, err)
}

func pageAt(path, target string, flags []gate.Option) (page config.Page, site *config.SiteGate, err error) {
	file := &config.File{}
	if path != "" {
		if file, err = config.Load(path); err != nil {
			return page, nil, err
		}
	}
	if page, err = file.One(target, flags...); err != nil {
		return page, nil, err
	}
	site, err = page.Site()
	return page, site, err
}

func gateAll(ctx context.Context, path string, run config.RunOptions) (*config.Report, error) {
	if _, missing := os.Stat(defaultConfig); path == "" && missing != nil {
		return nil, errors.New("there is nothing to gate; name a URL or an archive, or a list of pages with --config")
	}
	file, err := config.Load(cmp.Or(path, defaultConfig))
	if err != nil {
		return nil, err
	}
	return file.Run(ctx, run)
}
