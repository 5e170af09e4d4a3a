// Package runner runs go test or ginkgo over packages, and reads a verdict from what they report.
// Both tools fold every failure into exit 1, so their exit codes are only a cross-check.
package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
)

// Options say what to run.
type Options struct {
	// Packages are patterns, by default the current directory's. Flags go to the tool.
	Packages, Flags []string
	// Ginkgo runs the specs with the ginkgo command.
	Ginkgo bool
	Shard  shard.Shard
	// Artefacts and Golden are for package gatetest. Empty ones leave the environment as it is.
	Artefacts, Golden string
	// Output gets the tests' output as it comes.
	Output io.Writer
}

type run struct {
	Options
	records string
	env     []string
	// named holds the packages that must have tests. A wildcard also matches packages that need none.
	named map[string]bool
}

// Run runs the tests afresh. An error means that they could not be started.
func Run(ctx context.Context, options Options) (*suite.Result, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("a suite is built with Go; install it, or put it on PATH (%w)", err)
	}
	scratch, removeScratch, err := tempdir.Make("clonegate-suite-")
	if err != nil {
		return nil, err
	}
	defer removeScratch()
	records := filepath.Join(scratch, "records")
	if err := os.Mkdir(records, 0o700); err != nil {
		return nil, err
	}
	r := &run{Options: options, records: records}
	if len(r.Packages) == 0 {
		r.Packages = []string{"."}
	}
	if err := r.setEnvironment(); err != nil {
		return nil, err
	}
	result := &suite.Result{Shard: r.Shard, Revision: revision(ctx)}
	if err := r.prepare(ctx, scratch); err != nil {
		result.Problems = []string{err.Error()}
	} else if r.Ginkgo {
		r.ginkgo(ctx, result)
	} else {
		r.goTest(ctx, result, slices.Concat(r.Packages, r.Flags))
	}
	if ctx.Err() != nil {
		result.Problems = []string{"the run was interrupted"}
	}
	slices.SortFunc(result.Packages, func(a, b suite.Package) int { return strings.Compare(a.Path, b.Path) })
	result.Settle()
	if ctx.Err() != nil {
		// The interrupt reached the tests, and may be why one failed.
		result.Verdict = gate.NoVerdict
	}
	return result, nil
}

// WithoutVerdict is the result of a run that cause ended early. It can be merged with those of the other shards.
func WithoutVerdict(ctx context.Context, part shard.Shard, cause error) *suite.Result {
	result := suite.WithoutVerdict(cause)
	result.Shard, result.Revision = part, revision(ctx)
	return result
}

func (r *run) setEnvironment() error {
	// The shard is always set, so that one left in the environment cannot make a part pass for the whole.
	r.env = append(os.Environ(), suite.RecordsVar+"="+r.records, suite.ShardVar+"="+r.Shard.String())
	if r.Golden != "" {
		r.env = append(r.env, suite.GoldenVar+"="+r.Golden)
	}
	if r.Artefacts == "" {
		return nil
	}
	// Each package's tests run in its own directory.
	dir, err := filepath.Abs(r.Artefacts)
	r.env = append(r.env, suite.ArtefactsVar+"="+dir)
	return err
}

func (r *run) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = r.env
	return cmd
}

// cleanUpGrace is how long interrupted tests get for their own clean-up.
const cleanUpGrace = 20 * time.Second

// runTests runs cmd to its end. If ctx ends first, the tests are interrupted, and killed only if they stay.
func runTests(ctx context.Context, cmd *exec.Cmd) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	process, err := procgroup.Start(context.WithoutCancel(ctx), cmd)
	if err != nil {
		return err
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
		if interrupt(cmd.Process.Pid) {
			select {
			case <-process.Done():
			case <-time.After(cleanUpGrace):
			}
		}
		process.Stop()
	}
	return process.Wait()
}

// prepare lists the packages, to learn which were named and which need a hook.
func (r *run) prepare(ctx context.Context, scratch string) error {
	packages, err := r.list(ctx, append(buildFlags(r.Flags), "-test"))
	if err != nil {
		return err
	}
	r.named = map[string]bool{}
	for _, p := range packages {
		r.named[p.ImportPath] = slices.ContainsFunc(p.Match, func(pattern string) bool { return !strings.Contains(pattern, "...") })
	}
	return r.addHooks(ctx, packages, scratch)
}

// takeRecord reads and removes what a Ginkgo suite left.
func (r *run) takeRecord(name string) (record suite.Package) {
	path := filepath.Join(r.records, filepath.Base(name))
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	if err != nil {
		return suite.Package{Problems: []string{"the report of its specs cannot be read: " + err.Error()}}
	}
	os.Remove(path)
	return record
}

func revision(ctx context.Context) string {
	output, err := exec.CommandContext(ctx, "git", "rev-parse", "HEAD").Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}
