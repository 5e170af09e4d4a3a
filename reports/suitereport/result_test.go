package suitereport_test

import (
	"bytes"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/reports/suitereport"
)

var _ = Describe("a suite's result", func() {
	const hostile = "</pre><img src=x>\n\n# \x1b[2J"
	result := &suite.Result{Packages: []suite.Package{{Path: "shop", Specs: []suite.Spec{
		{Name: "adds", Verdict: gate.Fail, Message: "Expected\n    <int>: 1\nto equal\n    <int>: 2"},
		{Name: hostile, Verdict: gate.Incomplete, Message: hostile, Checks: []suite.Check{{Verdict: gate.Incomplete, Artefacts: "kept/1"}}},
		{Name: "later", Skipped: true},
	}}}}
	result.Settle()

	It("lists what needs attention, and ends with the verdict", func() {
		var out bytes.Buffer
		Expect(suitereport.Text(&out, result)).To(Succeed())
		Expect(out.String()).To(Equal(`
FAIL        shop: adds
            Expected <int>: 1 to equal <int>: 2

INCOMPLETE  shop: </pre><img src=x>\n\n# \u001b[2J
            </pre><img src=x>
            artefacts: kept/1

FAIL  0 specs passed, 1 failed, 1 incomplete, 1 skipped, in 1 package
`))
	})

	It("keeps a page's text as text in the summary", func() {
		var out bytes.Buffer
		Expect(suitereport.Markdown(&out, result)).To(Succeed())
		Expect(out.String()).To(And(HavePrefix("## clonegate: FAIL\n"), ContainSubstring("&lt;img src=x&gt;")))
		Expect(out.String()).NotTo(Or(ContainSubstring("<img"), ContainSubstring("\n# "), ContainSubstring("\x1b")))
	})

	It("keeps the summary of a huge run under GitHub's limit", func() {
		huge := &suite.Result{Packages: []suite.Package{{Specs: make([]suite.Spec, 5000)}}}
		for i := range huge.Packages[0].Specs {
			huge.Packages[0].Specs[i] = suite.Spec{Verdict: gate.Fail, Checks: make([]suite.Check, 1)}
		}
		huge.Packages[0].Specs[0].Message = strings.Repeat(strings.Repeat("<", 2000)+"\n", 2000)
		var out bytes.Buffer
		Expect(suitereport.Markdown(&out, huge)).To(Succeed())
		Expect(out.Len()).To(BeNumerically("<", 1<<17))
	})
})
