package bench_test

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/testsite"
)

// steadyPages each lean on something that could race: the order of responses, observers, threads, frames or input.
var steadyPages = []map[string]string{
	{"/": testsite.Page(`<style>@keyframes go { to { translate: 300px } } #a { animation: go 2s ease-in infinite }</style><p id=a>a</p><p id=b>b</p>`,
		`(function frame(t) { b.style.opacity = t % 1000 / 1000; if (t < 2000) requestAnimationFrame(frame) })(0)`)},
	{"/a.txt": "a", "/b.js": "add('b' + Math.random())", "/c.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`,
		"/": testsite.Page(`<script async src="/b.js?1"></script><script async src="/b.js?2"></script><img src="/c.svg" onload="add(Math.random())">`,
			`for (let i = 0; i < 5; i++) get('/a.txt?' + Math.random()).then(text => add(text + i + Math.random()))`)},
	{"/a.txt": "late", "/": testsite.Page(`<div style="height: 1400px"></div><p id=end>end</p>`,
		`new IntersectionObserver(([entry]) => entry.isIntersecting && get('/a.txt').then(text => add(text + performance.now()))).observe(end)`)},
	{"/w.js": "setTimeout(() => postMessage(Math.random() + ' ' + performance.now()), 500)", "/f.html": "<p id=p></p><script>setTimeout(() => p.append(Date.now()), 700)</script>",
		"/": testsite.Page(`<iframe src="/f.html"></iframe>`, `new Worker('/w.js').onmessage = event => add(event.data)`)},
	{"/": testsite.Page(`<style>button { transition: scale .3s } button:hover { scale: 1.2 }</style><button onclick="add(Math.random())">More</button><input oninput="add(value)">`, "")},
}

// BenchmarkSteadiness gates unchanged pages 100 times, half of them while every core is kept busy.
func BenchmarkSteadiness(b *testing.B) {
	verdicts := map[gate.Verdict]float64{}
	for _, busy := range []bool{false, true} {
		load, stop := context.WithCancel(b.Context())
		for core := 0; busy && core < runtime.NumCPU(); core++ {
			if _, err := procgroup.Start(load, exec.Command("node", "-e", "for (;;);")); err != nil {
				b.Fatal(err)
			}
		}
		for i := range 50 {
			latency := testsite.Latency{Max: 80 * time.Millisecond, Seed: uint64(i)}
			site := testsite.Serve(b, testsite.Config{Files: steadyPages[i%len(steadyPages)], Latency: latency})
			_, report := timeGate(b.Context(), b, site.URL)
			site.Close()
			verdicts[report.Verdict]++
			printFirstFinding(fmt.Sprintf("page %d, busy %t", i%len(steadyPages), busy), report)
		}
		stop()
	}
	for _, verdict := range []gate.Verdict{gate.Pass, gate.Incomplete, gate.Fail} {
		b.ReportMetric(verdicts[verdict], string(verdict))
	}
}
