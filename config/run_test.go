package config_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/reports/gatereport"
)

func reportFile(report *config.Report) string {
	GinkgoHelper()
	data, err := json.Marshal(report)
	Expect(err).NotTo(HaveOccurred())
	return saved("shard.json", string(data))
}

// shardOf makes up a shard's report, with a page for each verdict.
func shardOf(verdicts ...gate.Verdict) *config.Report {
	report := &config.Report{Version: 1, Plan: "0123456789abcdef", Verdict: gate.Pass}
	for i, verdict := range verdicts {
		page := config.Result{Name: fmt.Sprint("page ", i), Verdict: verdict}
		if verdict != config.NotRun && verdict != gate.NoVerdict {
			page.Report = &gate.Report{Verdict: verdict}
		}
		report.Pages = append(report.Pages, page)
	}
	return report
}

var _ = Describe("Merge", func() {
	const frozen = "testdata/shard-v1.json"

	DescribeTable("takes the gravest verdict of",
		func(second, want gate.Verdict) {
			Expect(config.Merge(frozen, reportFile(shardOf(config.NotRun, second)))).To(HaveField("Verdict", want))
		},
		Entry("pages that pass", gate.Pass, gate.Pass),
		Entry("a page that fails", gate.Fail, gate.Fail),
		Entry("an incomplete page", gate.Incomplete, gate.Incomplete),
		Entry("a page with no verdict", gate.NoVerdict, gate.NoVerdict),
		Entry("a page that no shard gated", config.NotRun, gate.Incomplete),
	)

	It("ranks a page that fails above one with no verdict", func() {
		Expect(config.Merge(reportFile(shardOf(gate.NoVerdict, gate.Fail)))).To(HaveField("Verdict", gate.Fail))
	})

	It("refuses a second result for a page", func() {
		Expect(config.Merge(reportFile(shardOf(gate.Fail, gate.Pass)), frozen)).Error().To(MatchError(ContainSubstring("page 1 of the config is in both")))
	})

	It("refuses another run's shard", func() {
		other := shardOf(config.NotRun, gate.Pass)
		other.Plan = "another"
		Expect(config.Merge(frozen, reportFile(other))).Error().To(MatchError(ContainSubstring("different files or flags")))
	})

	It("refuses what is not a shard's report", func() {
		for _, content := range []string{"", `{"version": 1, "plan": "a", "pages": [{"verdict": "PASS"}]}`, `{"version": 1, "plan": "a", "pages": [{"verdict": "OK", "report": {"verdict": "OK"}}]}`} {
			Expect(config.Merge(saved("a.json", content))).Error().To(MatchError(ContainSubstring("not a shard's report")), content)
		}
		Expect(config.Merge(saved("a.json", `{"version": 2}`))).Error().To(MatchError(ContainSubstring("upgrade clonegate")))
	})
})

var _ = Describe("A config in a browser", func() {
	const quick = "allowPrivateNetwork: true\ninteract: false\n"
	var site *testsite.Site

	BeforeEach(func() {
		site = testsite.Serve(GinkgoTB(), testsite.Config{
			Files: map[string]string{
				"/":      testsite.Page(`<div id="app"><h1>Lamps</h1><button id="more" onclick="add('10 EUR')">More</button></div>`, ""),
				"/dear":  testsite.Page(`<div id="app"><h1>Lamps</h1><button id="more" onclick="add('99 EUR')">More</button></div>`, ""),
				"/noisy": testsite.Page(`<h1>Lamps</h1><img src="/swatch.svg" width="40" height="40" alt="">`, `get("/token").then(add)`),
			},
			Handlers: map[string]http.HandlerFunc{
				"/token": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, rand.Text()[:10]) },
				"/swatch.svg": func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", "image/svg+xml")
					fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40" fill="#%x"/></svg>`, rand.Text()[:3])
				},
			},
		})
	})

	check := func(ctx SpecContext, content, path string) (*gate.Report, error) {
		return gate.Check(gatetest.Context(ctx), site.URL+path, loaded(quick+"viewports: 320x240\n"+content).For(site.URL+path).Options()...)
	}

	It("gates every page in shards, for one verdict", func(ctx SpecContext) {
		file := loaded(quick + strings.ReplaceAll(`passes: 1
viewports: 320x240
target: SITE
allow:
  - {selector: "#out", kinds: [text, pixels], category: environment, rationale: Prices differ on staging.}
  - {field: "text:#gone", category: environment, rationale: It used to vary.}
pages:
  - {path: /, viewports: [320x240, 200x300]}
  - {name: dear, target: SITE/, against: SITE/dear, steps: {click: "#more"}}
  - path: /missing
`, "SITE", site.URL))
		out := GinkgoT().TempDir()
		first, err := file.Run(gatetest.Context(ctx), config.RunOptions{Shard: "1/2", Options: []gate.Option{gate.Out(out)}})
		Expect(err).NotTo(HaveOccurred())
		Expect(first.Verdict).To(Equal(gate.Incomplete))
		Expect(first.Pages[2].Report.Allowed).To(ContainElement(HaveField("Replay", "99 EUR")))
		Expect(first.UnusedAllows).To(BeEmpty())
		Expect(os.ReadDir(out)).To(ConsistOf(HaveField("Name()", "1-at-320x240.archive")))

		second, err := file.Run(gatetest.Context(ctx), config.RunOptions{Shard: "2/2", PartialOK: true})
		Expect(err).NotTo(HaveOccurred())
		Expect(second.Verdict).To(Equal(gate.NoVerdict))
		merged, err := config.Merge(reportFile(second), reportFile(first))
		Expect(err).NotTo(HaveOccurred())
		Expect(merged.Verdict.ExitCode()).To(Equal(3))
		Expect(merged.Pages).To(HaveExactElements(
			And(HaveField("Name", "/ at 320x240"), HaveField("Verdict", gate.Pass)), And(HaveField("Name", "/ at 200x300"), HaveField("Verdict", gate.Pass)),
			HaveField("Verdict", gate.Pass), HaveField("Error", ContainSubstring("404")),
		))

		merged.Pages = merged.Pages[:3]
		Expect(config.Merge(reportFile(merged))).To(And(HaveField("Verdict", gate.Pass), HaveField("UnusedAllows", ConsistOf(HaveField("Field", "text:#gone")))))
	})

	It("is settled by the entries that an INCOMPLETE report prints", func(ctx SpecContext) {
		report, err := check(ctx, "passes: 2", "/noisy")
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Verdict).To(Equal(gate.Incomplete))
		var text strings.Builder
		Expect(gatereport.Text(&text, report)).To(Succeed())
		_, printed, _ := strings.Cut(text.String(), "\nallow:")
		printed, _, _ = strings.Cut("allow:"+printed, "\n\n")
		Expect(config.Load(saved("clonegate.yaml", printed))).Error().To(MatchError(ContainSubstring("has no rationale")))

		report, err = check(ctx, "passes: 2\n"+strings.ReplaceAll(printed, `rationale: ""`, "rationale: The server picks it."), "/noisy")
		Expect(err).NotTo(HaveOccurred())
		Expect(report).To(And(HaveField("Verdict", gate.Pass), HaveField("UnusedAllows", BeEmpty())), printed)
	})

	It("gives no verdict for a selector that is invalid or covers the page", func(ctx SpecContext) {
		allow := "passes: 1\nallow: {selector: %q, kinds: text, category: platform, rationale: x}"
		Expect(config.Load(saved("c.yaml", fmt.Sprintf(allow, "p:frist-child")))).Error().To(MatchError(ContainSubstring("not valid CSS")))
		Expect(check(ctx, "passes: 1\nsteps: {click: '>>'}", "/")).Error().To(MatchError(HavePrefix(`step 1 has the selector ">>"`)))
		Expect(check(ctx, fmt.Sprintf(allow, "#app"), "/")).Error().To(MatchError(ContainSubstring(`"#app" is wholesale`)))
	})
})
