package gatetest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
)

func servePage(html string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html>"+html) }))
}

// In a spec, pass its SpecContext; in a plain test, gatetest.For(t).
func ExampleCheck() {
	original, rebuilt := servePage(`<p id="price">10 EUR</p>`), servePage(`<p id="price">99 EUR</p>`)
	defer original.Close()
	defer rebuilt.Close()

	report := gatetest.Check(context.Background(), original.URL, gate.Against(rebuilt.URL), gate.AllowPrivateNetwork(), gate.Passes(1))
	first := report.Residual[0]
	fmt.Println(report.Verdict, first.Target, first.Live, "->", first.Replay)
	// Output: FAIL #price 10 EUR -> 99 EUR
}

func ExampleOpenArchive() {
	server := servePage(`<p>wait</p><script>setTimeout(() => document.querySelector("p").textContent = "done", 3600e3)</script>`)
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	ctx := gatetest.Context(context.Background())
	captured, err := capture.Page(ctx, server.URL, filepath.Join(dir, "page.archive"), capture.Options{AllowPrivateNetwork: true})
	server.Close()
	if err != nil {
		panic(err)
	}

	page, err := gatetest.OpenArchive(ctx, captured.Archive)
	if err != nil {
		panic(err)
	}
	defer page.Close()
	fmt.Println(page.Locator("p").TextContent())
	fmt.Println(page.Advance(time.Hour))
	fmt.Println(page.Locator("p").TextContent())
	// Output:
	// wait <nil>
	// <nil>
	// done <nil>
}
