package bench_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clonegate/clonegate/fixtures"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/phases"
	"github.com/clonegate/clonegate/internal/testsite"
)

const gateRuns = 3

type benchSite struct{ name, url string }

// benchSites serves the fixtures and the demos of three npm packages. CLONEGATE_BENCH_URLS adds others, as NAME=URL on loopback.
func benchSites(b *testing.B) []benchSite {
	demo, err := fixtures.StartDemo()
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(demo.Close)
	own, err := fixtures.Start(fixtures.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(own.Close)
	sites := []benchSite{{"demo", demo.Original}, {"motion", own.Motion}}
	for _, npm := range [][2]string{{"reveal.js", "/demo.html"}, {"impress.js", "/index.html"}, {"particles.js", "/demo/index.html"}} {
		served := testsite.Serve(b, testsite.Config{Dir: "../../node_modules/" + npm[0], Latency: testsite.Latency{Max: 80 * time.Millisecond, Seed: 1}})
		sites = append(sites, benchSite{npm[0], served.URL + npm[1]})
	}
	for pair := range strings.FieldsSeq(os.Getenv("CLONEGATE_BENCH_URLS")) {
		name, url, _ := strings.Cut(pair, "=")
		sites = append(sites, benchSite{name, url})
	}
	return sites
}

// timeGate runs one whole gate, the browser's start included.
func timeGate(ctx context.Context, b *testing.B, url string, options ...gate.Option) (time.Duration, *gate.Report) {
	started := time.Now()
	report, err := gate.Check(ctx, url, append(options, gate.AllowPrivateNetwork(), gate.OnlyHosts("127.0.0.1"))...)
	if err != nil {
		b.Fatal(err)
	}
	return time.Since(started), report
}

func medianOf(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

// BenchmarkGate prints each site's median gate beside one on the real clock, and where the passes' time went.
func BenchmarkGate(b *testing.B) {
	var totals phases.Totals
	var medians, onRealClock []time.Duration
	fmt.Printf("\n%-14s %8s %12s  %s\n", "site", "median", "--clock real", "verdicts")
	for _, site := range benchSites(b) {
		var times []time.Duration
		var verdicts []gate.Verdict
		for range gateRuns {
			took, report := timeGate(phases.Collect(b.Context(), &totals), b, site.url)
			times, verdicts = append(times, took), append(verdicts, report.Verdict)
		}
		took, report := timeGate(b.Context(), b, site.url, gate.RealClock())
		medians, onRealClock = append(medians, medianOf(times)), append(onRealClock, took)
		fmt.Printf("%-14s %7.1fs %11.1fs  %v, real clock %s\n", site.name, medianOf(times).Seconds(), took.Seconds(), verdicts, report.Verdict)
	}
	printPhases(totals.Spent())
	b.ReportMetric(medianOf(medians).Seconds(), "s/gate")
	b.ReportMetric(medianOf(onRealClock).Seconds(), "s/real-clock-gate")
}

func printPhases(spent map[string]time.Duration) {
	var all time.Duration
	for _, took := range spent {
		all += took
	}
	fmt.Println("\nshare of the passes' time")
	for _, phase := range slices.SortedFunc(maps.Keys(spent), func(a, b string) int { return int(spent[b] - spent[a]) }) {
		fmt.Printf("  %-28s %3.0f%%\n", phase, 100*spent[phase].Seconds()/all.Seconds())
	}
}
