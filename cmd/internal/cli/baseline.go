package cli

import (
	"cmp"
	"errors"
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
}

// project is what a command on a baseline has been told, by its flags and by the config.
type project struct {
	config.Page
	command settings.Command
	path    string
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
		p := &project{command: taken, path: *path}
		if _, missing := os.Stat(defaultConfig); len(args) == 0 && missing == nil {
			p.path = cmp.Or(p.path, defaultConfig)
		}
		if p.path != "" {
			file, err := config.Load(p.path)
			if err != nil {
				return nil, err
			}
			p.Page = file.Shared
		}
		p.Apply(given.For(taken)...)
		return p, nil
	}
}

func (p *project) options() []gate.Option { return p.For(p.command) }

// baseline returns the folder, and has the config's own target checked if no other build is named.
func (p *project) baseline(args []string) (string, error) {
	if p.Against == "" && p.Target != "" {
		p.Apply(gate.Against(p.Target))
	}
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
		if url == "" || dir == "" {
			return errors.New("give the app's URL and a folder with --out, or set target and baseline in " + defaultConfig)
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
  clonegate check --html report.html`,
		Args: cobra.MaximumNArgs(1),
	}
	read, files := addProject(cmd, settings.Check), addReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := read(args)
		if err != nil {
			return err
		}
		dir, err := p.baseline(args)
		if err != nil {
			return err
		}
		if err := files.begin(dir, cmp.Or(p.path, defaultConfig), p.StorageState, p.CAFile); err != nil {
			return err
		}
		report, err := baseline.Check(cmd.Context(), dir, p.options()...)
		return files.publishOne(cmd, dir, report, err)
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
		acceptance, err := baseline.Accept(cmd.Context(), dir, *ids, p.options()...)
		if err != nil {
			return err
		}
		return command.Print(cmd, acceptance, output.Acceptance)
	}
	return cmd
}
