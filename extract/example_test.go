package extract_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/extract"
)

func ExampleRun() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><p id="hello">Hello</p>
			<script>hello.animate({opacity: [0, 1]}, 400)</script>`)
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
	graph, err := extract.Run(ctx, captured.Archive, extract.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	for _, node := range graph.Nodes {
		fmt.Println(node.Mechanism, node.Target, node.Timing.DurationMs, "ms, line", node.Origin.Line)
	}
	// Output: waapi #hello 400 ms, line 2
}
