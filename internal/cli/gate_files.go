package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/command"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/render"
)

// reportFiles are the reports that a gate was asked to write.
type reportFiles struct{ html, junit string }

func addReportFlags(cmd *cobra.Command) *reportFiles {
	f := &reportFiles{}
	cmd.Flags().StringVar(&f.html, "html", "", "also write the report as one HTML page to this `file`")
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write the report as JUnit XML to this `file`")
	return f
}

// prepare comes before the work, so that a long run is not spent on a report that has nowhere to go.
// taken are the command's other files and directories.
func (f *reportFiles) prepare(taken ...string) error {
	for _, path := range []string{f.html, f.junit} {
		if path == "" {
			continue
		}
		for _, other := range taken {
			if other != "" && isWithin(path, other) {
				return fmt.Errorf("the report %s would be written over or into %s; give it a path of its own", path, other)
			}
		}
		if err := tryWriting(path); err != nil {
			return fmt.Errorf("cannot write the report %s (%w); name a file in a directory that you can write to", path, err)
		}
		taken = append(taken, path)
	}
	return nil
}

func isWithin(path, other string) bool {
	path, _ = filepath.Abs(path)
	other, _ = filepath.Abs(other)
	return path == other || strings.HasPrefix(path, other+string(filepath.Separator))
}

func tryWriting(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	_, missing := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if err = file.Close(); missing != nil {
		return os.Remove(path)
	}
	return err
}

func (f *reportFiles) publishOne(cmd *cobra.Command, target string, report *gate.Report, err error) error {
	if err != nil {
		return f.publishRun(cmd, redact.URL(target), nil, err)
	}
	return publishVerdict(cmd, report, report.Verdict, render.GateText, writeReports(f, report, render.GateHTML, render.GateJUnit))
}

// publishRun writes the files after an error too, or an earlier run's PASS would stay in them.
func (f *reportFiles) publishRun(cmd *cobra.Command, name string, report *config.Report, err error) error {
	if err != nil {
		report = &config.Report{Verdict: gate.NoVerdict, Pages: []config.Result{{Name: name, Verdict: gate.NoVerdict, Error: err.Error()}}}
	}
	unwritten := writeReports(f, report, render.GateRunHTML, render.GateRunJUnit)
	if err != nil {
		return errors.Join(err, unwritten)
	}
	return publishVerdict(cmd, report, report.Verdict, render.GateRunText, unwritten)
}

func publishVerdict[T any](cmd *cobra.Command, report T, verdict gate.Verdict, text func(io.Writer, T) error, unwritten error) error {
	// Under --json stdout holds one document, and that must be the error.
	if unwritten != nil && command.JSON(cmd) {
		return unwritten
	}
	if err := errors.Join(unwritten, command.Print(cmd, report, text)); err != nil {
		return err
	}
	return command.Exit(verdict.ExitCode())
}

func writeReports[T any](f *reportFiles, report T, html, junit func(io.Writer, T) error) error {
	write := func(path string, format func(io.Writer, T) error) error {
		if path == "" {
			return nil
		}
		var out bytes.Buffer
		if err := format(&out, report); err != nil {
			return err
		}
		return os.WriteFile(path, out.Bytes(), 0o644)
	}
	return errors.Join(write(f.html, html), write(f.junit, junit))
}
