package gatetest

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/reports/suitereport"
)

var (
	inMain bool
	// plainChecks counts the checks made outside Ginkgo, and plainUnjudged those of them that gave no verdict.
	plainChecks, plainUnjudged atomic.Int64
)

// standsAlone is true when a person or a script ran the compiled binary. go test, ginkgo and
// test2json each pass a flag of their own, and need the binary to end in Go's usual way.
func standsAlone() bool {
	return !slices.ContainsFunc(os.Args[1:], func(arg string) bool {
		return arg == "-test.paniconexit0" || arg == "-test.v=test2json" || arg == "--test.timeout=0"
	})
}

// crashOnPanic keeps Go's exit 2 for a panic from being read as INCOMPLETE.
func crashOnPanic() { debug.SetTraceback("crash") }

func exit(result suite.Package) {
	release()
	result.Path = specs.test
	whole := suite.Result{Packages: []suite.Package{result}}
	whole.Settle()
	_ = suitereport.Text(os.Stdout, &whole)
	os.Exit(whole.ExitCode())
}

// Main runs a package's tests from TestMain, closes the shared browser, and returns the exit code:
//
//	func TestMain(m *testing.M) { os.Exit(gatetest.Main(m)) }
//
// With it, the compiled binary gives the four exit codes for plain tests too, alone or beside Ginkgo's specs.
func Main(m *testing.M) int {
	inMain = true
	defer release()
	if !flag.Parsed() {
		flag.Parse()
	}
	if !standsAlone() || slices.ContainsFunc([]string{"test.list", "test.bench", "test.fuzz"}, isSet) {
		return m.Run()
	}
	crashOnPanic()
	var code int
	output, err := watchStdout(func() { code = m.Run() })
	if err != nil {
		fmt.Fprintln(os.Stderr, noVerdict(err))
		return gate.NoVerdict.ExitCode()
	}
	verdict := suite.OfOutput(output, plainFailures(output))
	if specs.result != nil {
		verdict = gate.Worst(verdict, specs.result.Verdict)
	}
	switch {
	case code > 1, code == 1 && verdict == gate.Pass, plainUnjudged.Load() > 0:
		verdict = gate.Worst(verdict, gate.NoVerdict)
	case code == 0 && specs.result == nil && plainChecks.Load() == 0:
		fmt.Println(suite.NoVerdictMark, "no spec and no check ran")
		verdict = gate.NoVerdict
	}
	return verdict.ExitCode()
}

func isSet(name string) bool { return flag.Lookup(name).Value.String() != "" }

var failedTest = regexp.MustCompile(`(?m)^\s*--- FAIL: (\S+)`)

// plainFailures counts the failed tests that have no failed subtest, leaving out the one that ran the specs.
func plainFailures(output string) (failures int) {
	var names []string
	for _, found := range failedTest.FindAllStringSubmatch(output, -1) {
		names = append(names, found[1])
	}
	for _, name := range names {
		isParent := slices.ContainsFunc(names, func(other string) bool { return strings.HasPrefix(other, name+"/") })
		if ranSpecs := name == specs.test && specs.result != nil && specs.result.Verdict != gate.Pass; !isParent && !ranSpecs {
			failures++
		}
	}
	return failures
}

// watchStdout returns the lines about failures that run printed. Package testing tells of a failure in no other way.
func watchStdout(run func()) (string, error) {
	from, to, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer from.Close()
	before := os.Stdout
	var kept strings.Builder
	done := make(chan struct{})
	go func() {
		defer close(done)
		lines := bufio.NewReader(io.TeeReader(from, before))
		for {
			line, err := lines.ReadString('\n')
			if strings.Contains(line, "--- FAIL: ") || strings.Contains(line, "clonegate: ") {
				kept.WriteString(line)
			}
			if err != nil {
				return
			}
		}
	}()
	os.Stdout = to
	run()
	os.Stdout = before
	to.Close()
	// A server that a test left running may hold the pipe open.
	_ = from.SetReadDeadline(time.Now().Add(time.Second))
	<-done
	return kept.String(), nil
}
