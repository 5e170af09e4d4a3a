// Package gatetest runs the gate from Ginkgo specs and plain Go tests.
//
//	func TestSite(t *testing.T) { gatetest.RunSpecs(t, "site") }
//
//	var _ = It("replays", func(ctx SpecContext) {
//		report := gatetest.Check(ctx, url, gate.AllowPrivateNetwork())
//		Expect(report).To(BeEquivalent())
//	})
//
// A test process shares its browsers, which start on first use and end with the process. go test and ginkgo
// exit 1 for every failure: for the four verdicts, use `clonegate suite` or run the compiled test binary.
package gatetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/sys/shard"
)

// browsers is the process's pool, or nil before its first use.
var browsers atomic.Pointer[chromium.Pool]

// specs is the state of the process's one Ginkgo suite.
var specs struct {
	running  atomic.Bool
	failures atomic.Int64
	// test is the go test that runs them.
	test   string
	shard  shard.Shard
	result *suite.Package
}

// These are registered on import, so that they also serve a suite that calls Ginkgo's own RunSpecs.
var (
	_ = ginkgo.ReportAfterEach(func(report ginkgo.SpecReport) {
		if report.Failed() {
			specs.failures.Add(1)
		}
	})
	_ = ginkgo.ReportAfterSuite("clonegate's verdict", func(report ginkgo.Report) {
		result := suite.FromGinkgo(report, specs.shard)
		specs.result = &result
		if err := leaveRecord(result, report.SuiteConfig.ParallelTotal > 1); err != nil {
			ginkgo.Fail(noVerdict(err))
		}
		// Ginkgo is about to end the process with a code of its own.
		if report.SuiteHasProgrammaticFocus && report.SuiteSucceeded && standsAlone() {
			exit(result)
		}
	})
)

// Context returns ctx with the process's shared browser, for calling capture, replay or gate.Check directly.
func Context(ctx context.Context) context.Context {
	browsers.CompareAndSwap(nil, &chromium.Pool{})
	return chromium.WithFallbackPool(ctx, browsers.Load())
}

// RunSpecs is Ginkgo's RunSpecs, with Gomega's fail handler registered. It runs only the shard in
// CLONEGATE_SHARD, if there is one, and fails t if no spec ran. When the compiled test binary is run by itself, it exits 2 for INCOMPLETE
// and 3 for no verdict as soon as the specs end; a package that also has plain tests should use Main.
func RunSpecs(t *testing.T, description string, args ...any) bool {
	t.Helper()
	gomega.RegisterFailHandler(ginkgo.Fail)
	alone := standsAlone()
	if alone {
		crashOnPanic()
	}
	specs.test = t.Name()
	part, err := shard.Parse(os.Getenv(suite.ShardVar))
	passed := false
	if err != nil {
		specs.result = &suite.Package{Verdict: gate.NoVerdict, Problems: []string{suite.ShardVar + ": " + err.Error()}}
		t.Error(noVerdict(fmt.Errorf("%s: %w", suite.ShardVar, err)))
	} else {
		if specs.shard = part; part.Total > 1 {
			args = append(slices.Clone(args), ginkgo.AroundNode(skipOtherShards))
		}
		specs.running.Store(true)
		passed = ginkgo.RunSpecs(t, description, args...)
		specs.running.Store(false)
		if problem := whyNothingRan(); passed && problem != "" {
			passed = false
			t.Error(noVerdict(errors.New(problem)))
		}
	}
	if !inMain {
		release()
	}
	if alone && !inMain && specs.result != nil && specs.result.Verdict.ExitCode() > 1 {
		exit(*specs.result)
	}
	return passed
}

// whyNothingRan is empty if a spec ran, or was left to another shard. Of parallel processes only the first knows.
func whyNothingRan() string {
	for _, problem := range []string{suite.DryRun, suite.RanNoSpec} {
		if specs.result != nil && slices.Contains(specs.result.Problems, problem) {
			return problem
		}
	}
	return ""
}

// skipOtherShards wraps every node, so that not even the set-up of another shard's spec runs.
// Ginkgo's PreviewSpecs cannot be used to deal the specs out: after it, top-level specs are lost.
func skipOtherShards(ctx context.Context, node func(context.Context)) {
	spec := ginkgo.CurrentSpecReport()
	filteredOut := spec.State.Is(types.SpecStateSkipped|types.SpecStatePending) && spec.Failure.Message == ""
	if spec.LeafNodeType == types.NodeTypeIt && !filteredOut && !suite.InShard(specs.shard, spec) {
		ginkgo.Skip("it belongs to another shard")
	}
	node(ctx)
}

// leaveRecord hands the result to `clonegate suite`, if that is running the tests.
func leaveRecord(result suite.Package, parallel bool) error {
	dir := os.Getenv(suite.RecordsVar)
	if dir == "" {
		return nil
	}
	file, err := os.CreateTemp(dir, "")
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.NewEncoder(file).Encode(result); err != nil {
		return err
	}
	// Only go test needs the notice, and it cannot run specs in parallel.
	if !parallel {
		notify(suite.Notice{Record: filepath.Base(file.Name())})
	}
	return nil
}

// stdout is the process's own. While an Example runs, os.Stdout is what gets compared with its output.
var stdout = os.Stdout

func notify(notice suite.Notice) {
	if os.Getenv(suite.RecordsVar) != "" {
		fmt.Fprint(stdout, notice.Line())
	}
}

// release ends the browsers and Playwright. A later test starts them again.
func release() {
	stopPlaywright()
	if pool := browsers.Swap(nil); pool != nil {
		pool.Close()
	}
}
