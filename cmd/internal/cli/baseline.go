package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
)

func init() {
	register(recordCommand)
	register(checkCommand)
	register(acceptCommand)
	register(auditCommand)
}

// project is what a command on a baseline has been told, by its flags and by the config.
type project struct {
	config.Page
	command settings.Command
	path    string
	file    *config.File
	flags   *settings.Values
}

// addProject gives cmd its settings and --config. With no argument, ./clonegate.yaml is read if it is there.
func addProject(cmd *cobra.Command, taken settings.Command) func(args []string) (*project, error) {
	flags := addSettings(cmd, taken)
	path := cmd.Flags().String("config", "", "read settings and allow entries from this `file`; with no argument, from ./"+defaultConfig)
	return func(args []string) (*project, error) {
		given, err := flags()
		if err != nil {
			return nil, err
		}
		p := &project{command: taken, path: *path, file: &config.File{}, flags: given}
		if _, missing := os.Stat(defaultConfig); len(args) == 0 && missing == nil {
			p.path = cmp.Or(p.path, defaultConfig)
		}
		if p.path != "" {
			if p.file, err = config.Load(p.path); err != nil {
				return nil, err
			}
			p.Page = p.file.Shared
		}
		p.Apply(given.For(taken)...)
		return p, nil
	}
}

func (p *project) options() []gate.Option { return p.For(p.command) }

// withBuild calls use with the options for the build that a flag names, or else for the config's own, which it starts.
func withBuild[R any](ctx context.Context, p *project, use func(...gate.Option) (R, error)) (none R, err error) {
	if p.flags.Against != "" {
		return use(p.options()...)
	}
	url, stop, err := p.file.Serve(ctx, cmp.Or(p.Against, p.Target))
	if err != nil {
		return none, err
	}
	defer stop()
	if url != "" {
		p.Apply(gate.Against(url))
	}
	return use(p.options()...)
}

// check holds the build to the baseline in dir, or with a ref to that of the merge base.
func (p *project) check(ctx context.Context, dir, ref string) (*gate.Report, error) {
	name := dir
	if ref != "" {
		base, err := p.file.RecordBase(ctx, ref, p.flags.For(settings.Check)...)
		if err != nil {
			return nil, err
		}
		dir, name = base.Baseline, fmt.Sprintf("%.12s, the merge base with %s", base.Commit, ref)
	}
	// A baseline that cannot be read is no reason to build.
	if _, err := baseline.Open(dir); err != nil {
		return nil, err
	}
	report, err := withBuild(ctx, p, func(options ...gate.Option) (*gate.Report, error) { return baseline.Check(ctx, dir, options...) })
	if err == nil {
		report.Sides.Live.URL = name
	}
	return report, err
}

func (p *project) baseline(args []string) (string, error) {
	dir := cmp.Or(slices.Concat(args, []string{p.Baseline})...)
	if dir == "" {
		return "", errors.New("there is no baseline; name its folder, or set baseline in " + defaultConfig)
	}
	return dir, nil
}

func recordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record [URL] [--out DIR]",
		Short: "Explore an app, and write the baseline that later builds are held to",
		Long: `Searches the app for journeys that cover what it does, and writes them to a folder that
is made to live in git. Recording again keeps what still holds.
With no URL, everything is taken from ./clonegate.yaml.

Exit codes: 0 written, 2 written with gaps, 3 nothing written.`,
		Example: `  clonegate record http://localhost:3000 --out baseline --allow-private-network
  clonegate record http://localhost:3000 --out baseline --allow-private-network --disposable --backend '/api/*'`,
		Args: cobra.MaximumNArgs(1),
	}
	read := addProject(cmd, settings.Record)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := read(args)
		if err != nil {
			return err
		}
		url, dir := cmp.Or(slices.Concat(args, []string{p.Target})...), cmp.Or(p.Out, p.Baseline)
		if url == "" && p.file.WebServer == nil || dir == "" {
			return errors.New("give the app's URL and a folder with --out, or write a " + defaultConfig + " with `clonegate init`")
		}
		if len(args) == 0 {
			var stop func()
			if url, stop, err = p.file.Serve(cmd.Context(), url); err != nil {
				return err
			}
			defer stop()
		}
		recording, err := baseline.Record(cmd.Context(), url, dir, p.options()...)
		if err == nil {
			err = command.Print(cmd, recording, output.Recording)
		}
		if err != nil {
			return err
		}
		return command.Exit(recording.ExitCode())
	}
	return cmd
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DIR] [--against URL]",
		Short: "Hold a build to a baseline",
		Long: `Takes the baseline's journeys on the build, and says what differs and which line is behind it.
It never contacts the app that was recorded, and never writes to the baseline.
With no DIR, everything is taken from ./clonegate.yaml.

Exit codes: 0 PASS, 1 FAIL, 2 INCOMPLETE, 3 no verdict.`,
		Example: `  clonegate check baseline --against http://localhost:3000 --allow-private-network
  clonegate check --html report.html
  clonegate check --base main --markdown summary.md`,
		Args: cobra.MaximumNArgs(1),
	}
	read, files := addProject(cmd, settings.Check), addReportFlags(cmd)
	ref := cmd.Flags().String("base", "", "use no stored baseline: build and record the merge base with this `branch`, and cache that")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := read(args)
		if err != nil {
			return err
		}
		dir, err := p.baseline(args)
		if *ref != "" && len(args) > 0 {
			return errors.New("--base records a baseline of its own; leave it out, or the folder")
		}
		if err != nil && *ref == "" {
			return err
		}
		if err := files.begin(dir, cmp.Or(p.path, defaultConfig), p.StorageState, p.CAFile); err != nil {
			return err
		}
		report, err := p.check(cmd.Context(), dir, *ref)
		return files.publishOne(cmd, cmp.Or(*ref, dir), report, err)
	}
	return cmd
}

func acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept [DIR] [--against URL] (--cause ID)... | --all",
		Short: "Say that a difference is meant",
		Long: `Checks the build, and stores the causes that you name as expected. What is not accepted keeps failing.
Once no cause remains, the build is recorded as the new baseline.

Exit codes: 0 accepted, 3 nothing changed.`,
		Example: `  clonegate accept --cause 3fa91c07
  clonegate accept baseline --against http://localhost:3000 --allow-private-network --all`,
		Args: cobra.MaximumNArgs(1),
	}
	read := addProject(cmd, settings.Accept)
	ids := cmd.Flags().StringArray("cause", nil, "accept the cause with this `id`, from a check's report; repeatable")
	all := cmd.Flags().Bool("all", false, "accept every cause")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all == (len(*ids) > 0) {
			return errors.New("say what to accept: either --cause with an id from a check's report, or --all")
		}
		p, err := read(args)
		if err != nil {
			return err
		}
		dir, err := p.baseline(args)
		if err != nil {
			return err
		}
		acceptance, err := withBuild(cmd.Context(), p, func(options ...gate.Option) (*baseline.Acceptance, error) {
			return baseline.Accept(cmd.Context(), dir, *ids, options...)
		})
		if err != nil {
			return err
		}
		return command.Print(cmd, acceptance, output.Acceptance)
	}
	return cmd
}

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [DIR]",
		Short: "Measure how many faults a baseline would notice",
		Long: `Changes one token at a time in the baseline's own scripts and styles, and takes the journeys that reach it.
It needs no server, and writes nothing. With no DIR, everything is taken from ./clonegate.yaml.

Exit codes: 0 all noticed, 1 some were not, 2 not all measured, 3 no verdict.`,
		Example: "  clonegate audit\n  clonegate audit baseline --mutants 300 --seed 2",
		Args:    cobra.MaximumNArgs(1),
	}
	read := addProject(cmd, settings.Audit)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := read(args)
		if err != nil {
			return err
		}
		dir, err := p.baseline(args)
		if err != nil {
			return err
		}
		report, err := baseline.Audit(cmd.Context(), dir, p.options()...)
		if err != nil {
			return err
		}
		return publishVerdict(cmd, report, report.Verdict, output.Audit, nil)
	}
	return cmd
}
