package gatereport_test

import (
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/net/html"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// hostileCheck has text wherever a page or its source maps have a say.
func hostileCheck(text string) *gate.Report {
	report, f, place := failedCheck(), gateField(gate.Text, text, text, text, "b"), source.Place{File: text, Line: 1, Excerpt: text}
	f.Note, f.Page = text, text
	report.Residual, report.Unobserved, report.Notes, report.Sides.Replay.Landed = []gate.Field{f}, []gate.Field{f}, []string{text}, text
	report.Causes = []gate.Cause{{
		ID: "3fa91c07", Summary: text, Lead: f, Fields: []string{f.Field}, Pages: []string{text, text}, Steps: []string{text},
		Source: &gate.Source{Place: place, From: text, To: text + "!", Context: []string{text}, FirstLine: 1},
	}}
	report.CodeNotRun, report.Journeys = []gate.Code{{Place: place}}, []gate.Journey{{Name: text, Page: text, Steps: []string{text}, Skipped: true}}
	report.Network.Replay.NotCovered = []string{text}
	return report
}

var _ = Describe("A gate's Markdown", func() {
	It("gives each cause with its line and its command", func() {
		Expect(formatted(gatereport.Markdown, failedCheck())).To(And(
			HavePrefix("<!-- clonegate summary -->\n## clonegate: FAIL\n"), ContainSubstring("<code>src/cart.js:12</code>, proven"),
			ContainSubstring("<pre>clonegate accept --cause 3fa91c07</pre>"), ContainSubstring("**Coverage:** code 87%"),
		))
	})

	It("keeps a page's text inside code, in blocks of HTML", func() {
		const text = "</code></pre>\n\n# EVIL @EVIL ![EVIL](x) <img src=EVIL>\r\r`EVIL`"
		run := &config.Report{Verdict: gate.Fail, Pages: []config.Result{
			{Name: text, Verdict: gate.Fail, Report: hostileCheck(text)}, {Name: text, Verdict: gate.NoVerdict, Error: text}, {Name: text, Verdict: gate.Pass, Report: gateReport(gate.Pass)},
		}}
		markdown := formatted(gatereport.RunMarkdown, run) + formatted(gatereport.Markdown, hostileCheck(text))
		for block := range strings.SplitSeq(markdown, "\n\n") {
			Expect(block).To(Or(Not(ContainSubstring("EVIL")), MatchRegexp(`^<(p|h\d|details)\b`)))
		}
		document, err := html.Parse(strings.NewReader(markdown))
		Expect(err).NotTo(HaveOccurred())
		var holders []string
		for node := range document.Descendants() {
			Expect(node.Data).NotTo(Equal("img"))
			if strings.Contains(node.Data, "EVIL") {
				holders = append(holders, node.Parent.Data)
			}
		}
		Expect(holders).To(HaveEach(BeElementOf("code", "pre")))
	})

	It("fits a comment, however much differs", func() {
		run := &config.Report{Verdict: gate.Fail}
		for range 200 {
			run.Pages = append(run.Pages, config.Result{Name: "/", Verdict: gate.Fail, Report: hostileCheck(strings.Repeat("<", 5000))})
		}
		markdown := formatted(gatereport.RunMarkdown, run)
		Expect(len(markdown)).To(BeNumerically("<", 65536))
		Expect(markdown).To(And(ContainSubstring("3fa91c07"), ContainSubstring("does not fit a comment")))
	})
})

var _ = Describe("Annotations", func() {
	annotations := func(repo fstest.MapFS, reports ...*gate.Report) []string {
		var out strings.Builder
		Expect(gatereport.Annotations(&out, repo, "web", reports...)).To(Succeed())
		return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	}

	It("stand once on each cause's line, by its path in the repo", func() {
		page := &fstest.MapFile{Data: []byte("\r\n\r\n\r\n  <p>Sale\r\n")}
		repo := fstest.MapFS{"a/index.html": {Data: []byte("\n\n\nother\n")}, "web/dist/index.html": page, "web/node_modules/index.html": page, "web/public/index.html": page}
		Expect(annotations(repo, failedCheck(), failedCheck())).To(HaveExactElements(
			HavePrefix(`::error file=web/src/cart.js,line=12,title=clonegate (proven)::1. text of #price was "10 EUR", and is "99 EUR"%0A   steps `),
			HavePrefix(`::error file=web/public/index.html,line=4,title=clonegate (suspected)::2. #banner is new`),
		))
	})

	It("let a page's text give no command, and nor does the text report", func() {
		report := hostileCheck("::stop-commands::x,line=9%0A\n::error::x\r##[error]x")
		Expect(annotations(nil, report)).To(HaveExactElements(And(
			MatchRegexp(`^::error file=[^:,]+,line=1,title=clonegate \(suspected\)::1\. `), ContainSubstring("line=9%250A"), Not(ContainSubstring("\r")), Not(ContainSubstring("##[")),
		)))
		Expect(formatted(gatereport.Text, report)).NotTo(MatchRegexp(`(?m)^\s*::|##\[|\r`))
	})
})
