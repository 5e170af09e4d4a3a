package bench_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
)

type benchSite struct{ name, url string }

// benchSites serves the demos of three npm packages. CLONEGATE_BENCH_URLS adds others, as NAME=URL on loopback, and CLONEGATE_BENCH_ONLY picks some by a pattern.
func benchSites(b *testing.B) (sites []benchSite) {
	for _, npm := range [][2]string{{"reveal.js", "/demo.html"}, {"impress.js", "/index.html"}, {"particles.js", "/demo/index.html"}} {
		sites = append(sites, benchSite{npm[0], testsite.Serve(b, testsite.Config{Dir: "../../../node_modules/" + npm[0]}).URL + npm[1]})
	}
	for pair := range strings.FieldsSeq(os.Getenv("CLONEGATE_BENCH_URLS")) {
		name, url, _ := strings.Cut(pair, "=")
		sites = append(sites, benchSite{name, url})
	}
	only := orFatal(regexp.Compile(os.Getenv("CLONEGATE_BENCH_ONLY")))(b)
	return slices.DeleteFunc(sites, func(site benchSite) bool { return !only.MatchString(site.name) })
}

// timeGate runs one whole gate, the browser's start included.
func timeGate(ctx context.Context, b *testing.B, url string, options ...gate.Option) (time.Duration, *gate.Report) {
	started := time.Now()
	report, err := gate.Check(ctx, url, append(options, gate.AllowPrivateNetwork(), gate.OnlyHosts("127.0.0.1"))...)
	if err != nil {
		b.Fatal(err)
	}
	return time.Since(started), report
}

func medianOf(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

func printFirstFinding(name string, report *gate.Report) {
	if findings := slices.Concat(report.Residual, report.Unstable, report.Unobserved); len(findings) > 0 {
		fmt.Printf("%s: %s %.700s\n", name, report.Verdict, fmt.Sprintf("%+v", findings[0]))
	}
}

// shares lists the phases that took a twentieth or more, the largest first.
func shares(spent map[string]time.Duration) string {
	var all time.Duration
	for _, took := range spent {
		all += took
	}
	var parts []string
	for _, phase := range slices.SortedFunc(maps.Keys(spent), func(a, b string) int { return int(spent[b] - spent[a]) }) {
		if spent[phase] >= all/20 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", phase, 100*spent[phase].Seconds()/all.Seconds()))
		}
	}
	return strings.Join(parts, ", ")
}
