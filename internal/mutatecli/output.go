package mutatecli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/internal/command"
	"github.com/clonegate/clonegate/internal/render"
	"github.com/clonegate/clonegate/mutate"
)

// outputs are the report files that a command was asked for.
type outputs struct {
	junit, stryker string
	options        *mutate.Options
}

func outputFlags(cmd *cobra.Command, options *mutate.Options) *outputs {
	o := &outputs{options: options}
	cmd.Flags().BoolVar(&options.PartialOK, "partial-ok", false, "exit 0 although entries were left out, if the rest are good")
	cmd.Flags().StringVar(&o.junit, "junit", "", "also write JUnit XML to `FILE`")
	cmd.Flags().StringVar(&o.stryker, "stryker", "", "also write mutation-testing-report-schema JSON to `FILE`")
	return o
}

// publish makes a report, prints it, writes the files, and ends the command with the verdict's exit code.
func (o *outputs) publish(cmd *cobra.Command, measure func() (*mutate.Report, error)) error {
	// Before the work, so that a long run is not spent on a report that has nowhere to go.
	for _, path := range []string{o.junit, o.stryker} {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a directory; name a file for the report", path)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	report, err := measure()
	if err != nil {
		return err
	}
	root := os.DirFS(cmp.Or(report.Root, o.options.Dir, "."))
	err = errors.Join(
		writeFile(o.junit, func(w io.Writer) error { return render.MutationsJUnit(w, report) }),
		writeFile(o.stryker, func(w io.Writer) error { return render.MutationsStryker(w, report, root) }),
	)
	if err != nil && command.JSON(cmd) {
		return err // stdout holds one document, and it must be the error
	}
	if err = errors.Join(err, command.Print(cmd, report, render.MutationsText)); err != nil {
		return err
	}
	return command.Exit(report.Verdict.ExitCode())
}

func writeFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var out bytes.Buffer
	if err := write(&out); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}
