// Package vitest runs generated tests under one pinned vitest, which it installs once into the user's cache.
package vitest

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// ConfigFile is the name of the configuration in a folder of generated tests.
const ConfigFile = "vitest.config.mjs"

var (
	//go:embed pinned/package.json
	manifest []byte
	//go:embed pinned/package-lock.json
	lock []byte
)

// Pinned returns the exact versions of vitest and of the vite that it runs on.
func Pinned() map[string]string {
	var pinned struct{ Dependencies map[string]string }
	if err := json.Unmarshal(manifest, &pinned); err != nil {
		panic(err)
	}
	return pinned.Dependencies
}

// Install returns the path of the pinned vitest's program, and installs it on first use.
func Install(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder for vitest: %w", err)
	}
	sum := sha256.Sum256(lock)
	dir := filepath.Join(cache, "clonegate", fmt.Sprintf("vitest-%s-%x", Pinned()["vitest"], sum[:4]))
	program := filepath.Join(dir, "node_modules", "vitest", "vitest.mjs")
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}

	progress.Report(ctx, "installing vitest %s, once", Pinned()["vitest"])
	staging := dir + ".partial"
	defer os.RemoveAll(staging)
	err = errors.Join(os.RemoveAll(dir), os.MkdirAll(staging, 0o755),
		os.WriteFile(filepath.Join(staging, "package.json"), manifest, 0o644),
		os.WriteFile(filepath.Join(staging, "package-lock.json"), lock, 0o644))
	if err != nil {
		return "", err
	}
	var output bytes.Buffer
	npm := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir, npm.Stdout, npm.Stderr = staging, &output, &output
	if err := procgroup.Run(ctx, npm); err != nil {
		return "", fmt.Errorf("installing vitest needs Node 20 or later, npm and its registry: %w\n%s", err, tail(output.String()))
	}
	return program, os.Rename(staging, dir)
}

// Job is one run of vitest.
type Job struct {
	// Root holds ConfigFile and the tests.
	Root string
	// Filters choose test files by a part of their path.
	Filters []string
	// Environ is the whole environment.
	Environ []string
	// ShuffleSeed, unless 0, runs files and tests in a random order.
	ShuffleSeed int
}

// Report is the outcome of a Job.
type Report struct {
	Tests []Test
	// Problem says why there are no Tests, such as an app that did not start or a run that was cut short.
	Problem string
}

// Test is one test's outcome.
type Test struct {
	// File is relative to the job's root.
	File   string `json:"file"`
	Name   string `json:"name"`
	Passed bool   `json:"-"`
	// Message is why it failed.
	Message string `json:"message,omitempty"`

	pending bool
}

// Failures returns the tests that did not pass. A skipped test is among them.
func (r Report) Failures() []Test {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(test Test) bool { return test.Passed })
}

// Run runs a job. Failing tests are not an error.
func Run(ctx context.Context, job Job) (Report, error) {
	program, err := Install(ctx)
	if err != nil {
		return Report{}, err
	}
	root, err := filepath.EvalSymlinks(job.Root)
	if err != nil {
		return Report{}, err
	}
	scratch, err := os.MkdirTemp("", "clonegate-vitest-")
	if err != nil {
		return Report{}, err
	}
	defer os.RemoveAll(scratch)
	results := filepath.Join(scratch, "results.json")
	args := []string{program, "run", "--config", ConfigFile, "--configLoader", "native", "--reporter=json", "--outputFile", results}
	if job.ShuffleSeed != 0 {
		args = append(args, "--sequence.shuffle.files", "--sequence.shuffle.tests", fmt.Sprintf("--sequence.seed=%d", job.ShuffleSeed))
	}
	var output bytes.Buffer
	node := exec.Command("node", append(args, job.Filters...)...)
	// vitest leaves a temporary folder behind, which then goes when scratch does.
	environ := append(slices.Clone(job.Environ), "NO_COLOR=1", "TMPDIR="+scratch, "TEMP="+scratch)
	node.Dir, node.Env, node.Stdout, node.Stderr = root, environ, &output, &output
	var exit *exec.ExitError
	if err = procgroup.Run(ctx, node); ctx.Err() != nil || err != nil && !errors.As(err, &exit) {
		return Report{}, fmt.Errorf("running vitest: %w", errors.Join(err, ctx.Err()))
	}
	text, _ := os.ReadFile(results)
	report := parseReport(text, root)
	switch {
	case len(report.Tests) == 0:
		report.Problem = "no test ran: " + tail(output.String())
	// When a worker dies, vitest leaves its tests out or pending. The rest would pass for the whole.
	case err != nil && len(report.Failures()) == 0, slices.ContainsFunc(report.Tests, func(test Test) bool { return test.pending }):
		report = Report{Problem: "vitest did not finish its tests: " + tail(output.String())}
	}
	return report, nil
}

// RunWhole is Run for a server that is running already, where a run without tests is vitest's own
// failure. It is tried once more, and is then an error.
func RunWhole(ctx context.Context, job Job) (Report, error) {
	report, err := Run(ctx, job)
	if err == nil && report.Problem != "" {
		report, err = Run(ctx, job)
	}
	if err == nil && report.Problem != "" {
		return Report{}, errors.New(report.Problem)
	}
	return report, err
}

func parseReport(text []byte, root string) Report {
	var results struct {
		TestResults []struct {
			Name, Message    string
			AssertionResults []struct {
				Title, Status   string
				FailureMessages []string
			}
		}
	}
	var report Report
	if json.Unmarshal(text, &results) != nil {
		return report
	}
	for _, file := range results.TestResults {
		name, _ := filepath.Rel(root, filepath.FromSlash(file.Name))
		name = filepath.ToSlash(name)
		if len(file.AssertionResults) == 0 {
			report.Tests = append(report.Tests, Test{File: name, Name: "the file loads", Message: file.Message, pending: file.Message == ""})
		}
		for _, test := range file.AssertionResults {
			message := withoutStack(strings.Join(test.FailureMessages, "\n"))
			report.Tests = append(report.Tests, Test{name, test.Title, test.Status == "passed", message, test.Status == "pending"})
		}
	}
	return report
}

func withoutStack(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "" || strings.HasPrefix(line, "at ") || strings.HasPrefix(line, "❯") || strings.HasPrefix(line, "⎯")
	})
	return strings.Join(lines, "\n")
}

func tail(output string) string {
	lines := strings.Split(withoutStack(output), "\n")
	return strings.Join(lines[max(0, len(lines)-20):], "\n")
}
