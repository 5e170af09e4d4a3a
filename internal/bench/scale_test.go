package bench_test

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/browser"
	"github.com/clonegate/clonegate/internal/testsite"
)

// peakHeap runs work, and returns the most that the Go heap held meanwhile.
func peakHeap(work func()) (peak uint64) {
	runtime.GC()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for {
		metrics.Read(sample)
		peak = max(peak, sample[0].Value.Uint64())
		select {
		case <-done:
			return peak
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// tenfold reports how time and the Go heap grow when work is given ten times as much.
func tenfold(b *testing.B, small int, work func(ctx context.Context, n int)) {
	var seconds, mebibytes [2]float64
	for i, n := range []int{small, small * 10} {
		ctx, closeBrowser := browser.Share(b.Context())
		started := time.Now()
		mebibytes[i] = float64(peakHeap(func() { work(ctx, n) })) / (1 << 20)
		seconds[i] = time.Since(started).Seconds()
		closeBrowser()
	}
	b.ReportMetric(seconds[0], "s-small")
	b.ReportMetric(seconds[1], "s-large")
	b.ReportMetric(seconds[1]/seconds[0], "times-the-time")
	b.ReportMetric(mebibytes[1], "MiB-large")
	b.ReportMetric(mebibytes[1]/mebibytes[0], "times-the-heap")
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

func BenchmarkScalePages(b *testing.B) {
	tenfold(b, 2, func(ctx context.Context, n int) {
		for i := range n {
			gatePage(ctx, b, map[string]string{"/": testsite.Page(fmt.Sprint("<p>page ", i, "</p>"), "")})
		}
	})
}
