package replay_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/replay"
)

func ExampleRun() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><script>setTimeout(() => document.title = "Five seconds on", 5000)</script>`)
	}))
	defer site.Close()
	scratch, err := os.MkdirTemp("", "example-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)

	ctx := context.Background()
	captured, err := capture.Page(ctx, site.URL, filepath.Join(scratch, "page.archive"), capture.Options{AllowPrivateNetwork: true})
	if err != nil {
		log.Print(err)
		return
	}
	site.Close()

	result, err := replay.Run(ctx, captured.Archive, replay.Options{Eval: "document.title"})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(string(result.Value), "with", len(result.Aborted), "requests aborted")
	// Output: "Five seconds on" with 0 requests aborted
}
