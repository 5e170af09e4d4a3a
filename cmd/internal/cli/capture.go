package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/output"
	"github.com/clonegate/clonegate/internal/settings"
)

func init() { register(captureCommand) }

func captureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture URL --out DIR",
		Short: "Archive a live page so that it replays offline",
		Long: `Loads, scrolls and operates the page, and seals all that it fetched in DIR.
Credentials are not stored. With --crawl, it goes on to the site's other pages.

Exit codes: 0 complete, 2 published but incomplete, 3 nothing published.`,
		Example: `  clonegate capture https://example.com --out example.archive
  clonegate capture https://example.com/docs/ --crawl --scope /docs/ --out docs.archive
  clonegate capture http://localhost:3000 --out new.archive --like old.archive --allow-private-network`,
		Args: cobra.ExactArgs(1),
	}
	flags := addSettings(cmd, settings.Capture)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		given, err := flags()
		if err != nil {
			return err
		}
		if given.Out == "" {
			return errors.New("say where the archive goes, with --out DIR")
		}
		if given.WholeSite {
			return crawl(cmd, args[0], given)
		}
		result, err := capture.Page(cmd.Context(), args[0], given.Out, given.OnePage())
		if err != nil {
			return err
		}
		warn(cmd, result.Warning)
		if err := command.Print(cmd, result, output.CaptureText); err != nil {
			return err
		}
		return command.Exit(result.ExitCode())
	}
	return cmd
}

func crawl(cmd *cobra.Command, url string, given *settings.Values) error {
	result, err := capture.Site(cmd.Context(), url, given.Out, given.OnePage(), given.Crawling)
	if err != nil {
		return err
	}
	warn(cmd, result.Warning)
	if err := command.Print(cmd, result, output.SiteText); err != nil {
		return err
	}
	return command.Exit(result.ExitCode())
}

// warn shows a warning that the JSON alone might hide.
func warn(cmd *cobra.Command, warning string) {
	if warning != "" && command.JSON(cmd) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s.\n", warning)
	}
}
