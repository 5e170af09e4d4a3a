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
	"github.com/clonegate/clonegate/internal/sys/phases"
	"github.com/clonegate/clonegate/internal/testsite"
)

const gateRuns = 3

type benchSite struct {
	name, url string
	// added marks a site from the environment. It is not timed on the real clock, which can take minutes.
	added bool
}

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
	sites := []benchSite{{name: "demo", url: demo.Page}, {name: "motion", url: own.Motion}}
	for _, npm := range [][2]string{{"reveal.js", "/demo.html"}, {"impress.js", "/index.html"}, {"particles.js", "/demo/index.html"}} {
		served := testsite.Serve(b, testsite.Config{Dir: "../../../node_modules/" + npm[0], Latency: testsite.Latency{Max: 80 * time.Millisecond, Seed: 1}})
		sites = append(sites, benchSite{name: npm[0], url: served.URL + npm[1]})
	}
	for pair := range strings.FieldsSeq(os.Getenv("CLONEGATE_BENCH_URLS")) {
		name, url, _ := strings.Cut(pair, "=")
		sites = append(sites, benchSite{name: name, url: url, added: true})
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
	var medians []time.Duration
	fmt.Printf("\n%-14s %7s %11s  %-18s %-18s %s\n", "site", "median", "checkpoints", "verdicts", "--clock real", "share of the passes' time")
	for _, site := range benchSites(b) {
		var totals phases.Totals
		var times []time.Duration
		var verdicts []gate.Verdict
		checkpoints, onRealClock := 0, ""
		for range gateRuns {
			took, report := timeGate(phases.Collect(b.Context(), &totals), b, site.url)
			times, verdicts, checkpoints = append(times, took), append(verdicts, report.Verdict), len(report.Timeline)
			printFirstFinding(site.name, report)
		}
		if !site.added {
			took, report := timeGate(b.Context(), b, site.url, gate.RealClock())
			onRealClock = fmt.Sprintf("%.1fs %s", took.Seconds(), report.Verdict)
		}
		medians = append(medians, medianOf(times))
		fmt.Printf("%-14s %6.1fs %11d  %-18s %-18s %s\n", site.name, medianOf(times).Seconds(), checkpoints, fmt.Sprint(verdicts), onRealClock, shares(totals.Spent()))
	}
	b.ReportMetric(medianOf(medians).Seconds(), "s/gate")
	b.ReportMetric(0, "ns/op")
}

func printFirstFinding(name string, report *gate.Report) {
	if findings := slices.Concat(report.Residual, report.Unstable, report.Unobserved); len(findings) > 0 {
		fmt.Printf("%s: %s %.700s\n", name, report.Verdict, fmt.Sprintf("%+v", findings[0]))
	}
}

// shares lists the phases that took a twentieth or more, the largest first.
func shares(spent map[string]time.Duration) string {
	var all time.Duration
	for _, took := range spent {
		all += took
	}
	var parts []string
	for _, phase := range slices.SortedFunc(maps.Keys(spent), func(a, b string) int { return int(spent[b] - spent[a]) }) {
		if spent[phase] >= all/20 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", phase, 100*spent[phase].Seconds()/all.Seconds()))
		}
	}
	return strings.Join(parts, ", ")
}
