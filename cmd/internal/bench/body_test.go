//go:build linux

package bench_test

import (
	"io"
	"net/http"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/replay"
)

const largeBody = 1 << 30

// BenchmarkLargeBody captures and replays a 1 GiB response.
func BenchmarkLargeBody(b *testing.B) {
	site := testsite.Serve(b, testsite.Config{
		Files: map[string]string{"/": testsite.Page("", `let size = 0;
			const counted = fetch('/large').then(r => r.body.pipeTo(new WritableStream({write(piece) { size += piece.length }})))`)},
		Handlers: map[string]http.HandlerFunc{"/large": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(largeBody))
			_, _ = io.CopyN(w, zeros{}, largeBody)
		}},
	})
	options := capture.Options{AllowPrivateNetwork: true, Budgets: archive.Budgets{Bytes: 2 * largeBody, WallMs: 600_000}}
	debug.FreeOSMemory()
	own, _ := peakMemory(func() {
		dir := filepath.Join(b.TempDir(), "archive")
		if _, err := capture.Page(b.Context(), site.URL, dir, options); err != nil {
			b.Fatal(err)
		}
		result, err := replay.Run(b.Context(), dir, replay.Options{Eval: "size"})
		if err != nil {
			b.Fatal(err)
		}
		if string(result.Value) != strconv.Itoa(largeBody) {
			b.Fatalf("the replayed page read %s bytes", result.Value)
		}
	})
	b.ReportMetric(own, "go-MiB")
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}
