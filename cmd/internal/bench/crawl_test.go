//go:build linux

package bench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/clonegate/clonegate/capture"
)

// treeOfPages serves pages that each link to two more, and share a style sheet.
func treeOfPages(pages int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.URL.Path[1:])
		switch {
		case r.URL.Path == "/style.css":
			w.Header().Set("Content-Type", "text/css")
			fmt.Fprint(w, strings.Repeat("p { color: teal }\n", 100))
		case err != nil:
			http.NotFound(w, r)
		default:
			fmt.Fprintf(w, `<!doctype html><link rel=stylesheet href=/style.css><h1>Page %d</h1><a href=/%d>left</a> <a href=/%d>right</a><!-- %s -->`,
				n, min(2*n, pages), min(2*n+1, pages), strings.Repeat("padding ", 6000))
		}
	}
}

// processorTime is that of this process, and of the children that have ended.
func processorTime() (total time.Duration) {
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		_ = unix.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

func BenchmarkCrawl(b *testing.B) {
	for _, pages := range []int{100, 1000} {
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			server := httptest.NewServer(treeOfPages(pages))
			defer server.Close()
			for b.Loop() {
				before := processorTime()
				own, browsers := peakMemory(func() {
					result, err := capture.Site(b.Context(), server.URL+"/1", filepath.Join(b.TempDir(), "site"), capture.Options{AllowPrivateNetwork: true}, capture.Crawling{})
					if err != nil || result.Pages != pages || !result.Complete {
						b.Fatalf("the crawl gave %+v, %v", result, err)
					}
				})
				b.ReportMetric(float64((processorTime()-before).Milliseconds())/float64(pages), "cpu-ms/page")
				b.ReportMetric(own, "own-MiB")
				b.ReportMetric(browsers, "browser-MiB")
			}
		})
	}
}
