package cli

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func TestFixturesServesUntilInterrupted(t *testing.T) {
	testsite.Slow(t)
	g := NewWithT(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	cmd := fixturesCommand()
	cmd.Flags().Bool("json", true, "")
	cmd.SetArgs([]string{})
	cmd.SetOut(stdout)
	ended := make(chan error, 1)
	go func() {
		ended <- cmd.ExecuteContext(ctx)
		stdout.Close()
	}()

	var urls map[string]string
	g.Expect(json.NewDecoder(printed).Decode(&urls)).To(Succeed())
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	for _, site := range []string{"motion", "capability", "crossOrigin"} {
		g.Expect(http.Get(urls[site])).To(HaveHTTPStatus(200))
	}
	interrupt()
	g.Expect(<-ended).To(Succeed())
	g.Expect(http.Get(urls["motion"])).Error().To(HaveOccurred())
}

func TestFixturesWithoutGSAP(t *testing.T) {
	g := NewWithT(t)
	var stdout, stderr strings.Builder
	g.Expect(Main([]string{"fixtures", "--node-modules", t.TempDir()}, &stdout, &stderr)).To(Equal(3))
	g.Expect(stdout.String()).To(BeEmpty())
	g.Expect(stderr.String()).To(HavePrefix("clonegate: the motion site needs GSAP"))
}
