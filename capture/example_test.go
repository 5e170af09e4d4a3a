package capture_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/clonegate/clonegate/capture"
)

func ExamplePage() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><button onclick="this.hidden = true">Got it</button>`)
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
	fmt.Println(captured.Termination.Outcome, filepath.Base(captured.HAR))
	// Output: complete network.har
}
