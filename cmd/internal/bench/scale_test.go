//go:build linux

package bench_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/testsite"
)

// tenfold reports how time and memory grow when work is given ten times as much.
func tenfold(b *testing.B, small int, work func(ctx context.Context, n int)) {
	var seconds, own, browsers [2]float64
	for i, n := range []int{small, small * 10} {
		debug.FreeOSMemory()
		ctx, closeBrowser := chromium.Share(b.Context())
		started := time.Now()
		own[i], browsers[i] = peakMemory(func() { work(ctx, n) })
		seconds[i] = time.Since(started).Seconds()
		closeBrowser()
	}
	for unit, sizes := range map[string][2]float64{"s": seconds, "go-MiB": own, "browser-MiB": browsers} {
		b.ReportMetric(sizes[1], unit)
		b.ReportMetric(sizes[1]/sizes[0], "times-the-"+unit)
	}
	b.ReportMetric(0, "ns/op")
}

func gatePage(ctx context.Context, b *testing.B, files map[string]string) {
	site := testsite.Serve(b, testsite.Config{Files: files})
	defer site.Close()
	if _, report := timeGate(ctx, b, site.URL); report.Verdict != gate.Pass {
		b.Errorf("the verdict is %s: %+v", report.Verdict, report.Unobserved)
	}
}

// BenchmarkScaleElements keeps the page's height, so that only the number of elements grows.
func BenchmarkScaleElements(b *testing.B) {
	tenfold(b, 5000, func(ctx context.Context, n int) {
		row := "<div>" + strings.Repeat("<i></i>", 99) + "</div>"
		style := fmt.Sprintf("<style>div { display: flex; height: %.1fpx } i { flex: 1; background: teal; margin: 1px }</style>", 200000/float64(n))
		gatePage(ctx, b, map[string]string{"/": testsite.Page(style+strings.Repeat(row, n/100), "")})
	})
}

func BenchmarkScaleRequests(b *testing.B) {
	tenfold(b, 100, func(ctx context.Context, n int) {
		script := fmt.Sprintf("Promise.all(Array.from({length: %d}, (_, i) => get('/a.txt?' + i))).then(all => add(all.length))", n)
		gatePage(ctx, b, map[string]string{"/": testsite.Page("", script), "/a.txt": "a"})
	})
}

// BenchmarkScalePages runs one config file, whose report holds every page.
func BenchmarkScalePages(b *testing.B) {
	tenfold(b, 3, func(ctx context.Context, n int) {
		files, pages := map[string]string{}, ""
		for i := range n {
			files[fmt.Sprintf("/%d.html", i)] = testsite.Page(fmt.Sprint("<p>page ", i, "</p><button onclick='add(1)'>More</button>"), "")
			pages += fmt.Sprintf("  - path: /%d.html\n", i)
		}
		site, path := testsite.Serve(b, testsite.Config{Files: files}), filepath.Join(b.TempDir(), "clonegate.yaml")
		if err := os.WriteFile(path, fmt.Appendf(nil, "version: 1\ntarget: %s\nallowPrivateNetwork: true\npages:\n%s", site.URL, pages), 0o600); err != nil {
			b.Fatal(err)
		}
		report := orFatal(orFatal(config.Load(path))(b).Run(ctx, config.RunOptions{}))(b)
		if report.Verdict != gate.Pass || len(report.Pages) != n {
			b.Errorf("the verdict on %d pages is %s", len(report.Pages), report.Verdict)
		}
	})
}
