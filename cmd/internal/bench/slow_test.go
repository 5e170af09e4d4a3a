package bench_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
)

// gateSlowSite gates a page whose scripts come from another origin, both over HTTPS with HTTP/2 and with random delays.
// Each handler draws a random number, so that any change in their order shows.
func gateSlowSite(t testing.TB, slowest time.Duration, each int, seed uint64, budgets archive.Budgets) time.Duration {
	g := NewWithT(t)
	cdn := testsite.Serve(t, testsite.Config{
		HTTPS: true, Latency: testsite.Latency{Max: slowest, Seed: seed}, Header: http.Header{"Access-Control-Allow-Origin": {"*"}},
		Files: map[string]string{
			"/library.js": `window.note = name => document.body.append(name + ' ' + Math.random() + ' ')`,
			"/async.js":   `note(new URL(document.currentScript.src).search)`,
			"/module.js":  `import { name } from './part.js'; note(name)`,
			"/part.js":    `export const name = 'module'`,
			"/style.css":  `body { color: teal }`,
			"/data.txt":   "data",
		},
	})
	body := fmt.Sprintf(`<link rel="stylesheet" href="%s/style.css"><script src="%[1]s/library.js"></script><script type="module" src="%[1]s/module.js"></script>
<button onclick="get('/more.txt').then(note)">More</button>`, cdn.URL)
	for i := range each {
		body += fmt.Sprintf(`<script async src="%s/async.js?%d"></script><img alt="" src="/dot.svg?%[2]d" onload="note('picture %[2]d')">
<script>fetch('%[1]s/data.txt?%[2]d').then(() => note('data %[2]d'))</script>`, cdn.URL, i)
	}
	site := testsite.Serve(t, testsite.Config{
		HTTPS: true, Latency: testsite.Latency{Max: slowest, Seed: seed + 1000},
		Files: map[string]string{"/": testsite.Page(body, ""), "/more.txt": "more", "/dot.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`},
	})
	var authorities []byte
	for _, origin := range []*testsite.Site{site, cdn} {
		pem, err := os.ReadFile(origin.CAFile)
		g.Expect(err).NotTo(HaveOccurred())
		authorities = append(authorities, pem...)
	}
	caFile := filepath.Join(t.TempDir(), "ca.pem")
	g.Expect(os.WriteFile(caFile, authorities, 0o600)).To(Succeed())

	started := time.Now()
	report, err := gate.Check(t.Context(), site.URL, gate.Driving(capture.Options{AllowPrivateNetwork: true, CAFile: caFile, Budgets: budgets}))
	took := time.Since(started)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Verdict).To(Equal(gate.Pass), "%+v %+v %+v", report.Residual, report.Unstable, report.Unobserved)
	g.Expect(report.Network.Replay).To(And(HaveField("Requests", BeNumerically(">=", 6+3*each)), HaveField("Origins", 2), HaveField("Failed", 0)))
	g.Expect(append(site.Requests(), cdn.Requests()...)).To(HaveEach(HaveField("Proto", "HTTP/2.0")))
	return took
}

func TestSlowOriginsPass(t *testing.T) {
	testsite.Slow(t)
	gateSlowSite(t, 300*time.Millisecond, 3, 1, archive.Budgets{WallMs: 600_000})
}

// BenchmarkSlowOrigins has each of 36 responses take up to 2 s, under the default budgets.
func BenchmarkSlowOrigins(b *testing.B) {
	var times []time.Duration
	for seed := range uint64(3) {
		times = append(times, gateSlowSite(b, 2*time.Second, 10, seed, archive.Budgets{}))
	}
	fmt.Println("slow origins, each a PASS:", times)
	b.ReportMetric(medianOf(times).Seconds(), "s/gate")
}
