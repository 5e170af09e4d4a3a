//go:build linux

package bench_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
)

// catalogue is an app of pages that each have a script of their own. In the faulty one, the last page's counts wrongly.
func catalogue(b *testing.B, pages int, faulty bool) string {
	files, links := map[string]string{}, ""
	for i := 1; i < pages; i++ {
		links += fmt.Sprintf(`<a href="/item-%d.html">Item %d</a> `, i, i)
		files[fmt.Sprintf("/item-%d.html", i)] = fmt.Sprintf(`<!doctype html><h1>Item %d</h1><p id="price"></p><button id="more">More</button><script src="/item-%d.js"></script>`, i, i)
		files[fmt.Sprintf("/item-%d.js", i)] = fmt.Sprintf("let count = 1;\nconst show = () => price.textContent = count * %d;\nmore.onclick = () => show(count++);\nshow();", i)
	}
	files["/"] = "<!doctype html>" + links
	if last := fmt.Sprintf("/item-%d.js", pages-1); faulty {
		files[last] = strings.Replace(files[last], "count *", "count +", 1)
	}
	return testsite.Serve(b, testsite.Config{Files: files}).URL
}

// BenchmarkRecord records with the default settings.
func BenchmarkRecord(b *testing.B) {
	for _, site := range benchSites(b) {
		b.Run(site.name, func(b *testing.B) {
			dir := filepath.Join(b.TempDir(), "baseline")
			var made *baseline.Recording
			took := timed(func() { made = orFatal(baseline.Record(b.Context(), site.url, dir, onLoopback...))(b) })
			audit := timed(func() { b.ReportMetric(float64(orFatal(baseline.Audit(b.Context(), dir))(b).Noticed), "noticed") })
			b.ReportMetric(took.Seconds(), "s/record")
			b.ReportMetric(float64(made.Searched)/took.Seconds(), "steps/s")
			b.ReportMetric(float64(made.Coverage.Code), "%code")
			b.ReportMetric(audit.Seconds(), "s/audit")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func BenchmarkScaleRecord(b *testing.B) {
	tenfold(b, 10, func(ctx context.Context, n int) {
		made := orFatal(baseline.Record(ctx, catalogue(b, n, false), filepath.Join(b.TempDir(), "baseline"), onLoopback...))(b)
		if made.Pages != n {
			b.Errorf("%d of %d pages were recorded", made.Pages, n)
		}
	})
}

// BenchmarkFiftyPages times a whole check, one that fails, one with --changed, and four shards.
func BenchmarkFiftyPages(b *testing.B) {
	sound, faulty, dir := catalogue(b, 50, false), catalogue(b, 50, true), filepath.Join(b.TempDir(), "baseline")
	orFatal(baseline.Record(b.Context(), sound, dir, onLoopback...))(b)
	check := func(url string, want gate.Verdict, more ...gate.Option) float64 {
		b.Setenv("XDG_CACHE_HOME", b.TempDir())
		return timed(func() {
			if report := orFatal(baseline.Check(b.Context(), dir, slices.Concat(onLoopback, more, []gate.Option{gate.Against(url)})...))(b); report.Verdict != want {
				b.Fatalf("the verdict is %s, not %s", report.Verdict, want)
			}
		}).Seconds()
	}
	b.ReportMetric(check(sound, gate.Pass), "s/pass")
	b.ReportMetric(check(faulty, gate.Fail), "s/fail")
	b.ReportMetric(check(faulty, gate.Fail, baseline.Changed()), "s/changed")
	for i := 1; i <= 4; i++ {
		b.ReportMetric(check(sound, gate.Pass, baseline.Shard(fmt.Sprint(i, "/4")), baseline.PartialOK()), fmt.Sprint("s/shard-", i))
	}
	b.ReportMetric(0, "ns/op")
}
