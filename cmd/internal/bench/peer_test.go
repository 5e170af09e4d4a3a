//go:build linux

package bench_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

// peerBudget keeps the recordings short. A check's ratio hardly depends on it, since the peer takes as many screenshots.
const peerBudget = 60

var onLoopback = []gate.Option{gate.AllowPrivateNetwork(), gate.OnlyHosts("127.0.0.1")}

func timed(work func()) time.Duration {
	started := time.Now()
	work()
	return time.Since(started)
}

// plainPass is a screenshot test with as many loads and screenshots as one pass of a report. It only scrolls between them, and compares nothing.
func plainPass(b *testing.B, site string, report *gate.Report) time.Duration {
	return timed(func() {
		browser, stop := launchByPlaywright(b, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--enable-unsafe-swiftshader")
		defer stop()
		loads, shots := max(1, len(report.Journeys)), len(report.Timeline)
		for i := range loads {
			address := orFatal(url.Parse(site))(b)
			if i < len(report.Journeys) {
				address = orFatal(address.Parse(report.Journeys[i].Page))(b)
			}
			page := orFatal(browser.NewPage())(b)
			orFatal(page.Goto(address.String()))(b)
			for n := i; n < shots; n += loads {
				orFatal(page.Evaluate("y => scrollTo(0, y % Math.max(1, document.documentElement.scrollHeight))", n/loads*500))(b)
				orFatal(page.Screenshot(playwright.PageScreenshotOptions{Timeout: playwright.Float(0)}))(b)
			}
			orFatal(0, page.Close())(b)
		}
	})
}

// besidePlaywright prints, for each site, the time of some work over that of a plain pass, and where its passes' time went.
func besidePlaywright(b *testing.B, prepare func(site benchSite) func(*phases.Totals) *gate.Report) {
	var ratios []float64
	fmt.Printf("\n%-14s %-10s %5s %11s %7s %7s %5s %8s  %s\n", "site", "verdict", "loads", "checkpoints", "ours", "plain", "ratio", "MiB", "share of the passes' time")
	for _, site := range benchSites(b) {
		work := prepare(site)
		var totals phases.Totals
		var report *gate.Report
		var ours time.Duration
		own, browsers := peakMemory(func() { ours = timed(func() { report = work(&totals) }) })
		printFirstFinding(site.name, report)
		plain := plainPass(b, site.url, report)
		ratios = append(ratios, ours.Seconds()/plain.Seconds())
		fmt.Printf("%-14s %-10s %5d %11d %6.1fs %6.1fs %5.2f %8.0f  %s\n", site.name, report.Verdict, max(1, len(report.Journeys)), len(report.Timeline),
			ours.Seconds(), plain.Seconds(), ratios[len(ratios)-1], own+browsers, shares(totals.Spent()))
	}
	slices.Sort(ratios)
	b.ReportMetric((ratios[(len(ratios)-1)/2]+ratios[len(ratios)/2])/2, "median-ratio")
	b.ReportMetric(slices.Max(ratios), "worst-ratio")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkCheck(b *testing.B) {
	besidePlaywright(b, func(site benchSite) func(*phases.Totals) *gate.Report {
		dir := filepath.Join(b.TempDir(), "baseline")
		orFatal(baseline.Record(b.Context(), site.url, dir, append(onLoopback, baseline.Budget(peerBudget))...))(b)
		return func(totals *phases.Totals) *gate.Report {
			return orFatal(baseline.Check(phases.Collect(b.Context(), totals), dir, append(onLoopback, gate.Against(site.url))...))(b)
		}
	})
}

func BenchmarkGate(b *testing.B) {
	besidePlaywright(b, func(site benchSite) func(*phases.Totals) *gate.Report {
		return func(totals *phases.Totals) *gate.Report {
			return orFatal(gate.Check(phases.Collect(b.Context(), totals), site.url, onLoopback...))(b)
		}
	})
}
