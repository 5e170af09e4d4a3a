package matchers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/extract"
	. "github.com/clonegate/clonegate/matchers"
)

var _ = Describe("HaveBehaviour", func() {
	graph := extract.Graph{URL: "https://example.test/", Nodes: []extract.Node{{
		Mechanism: extract.WAAPI, Target: "#dot", Within: "#frame", Name: "pop", Trigger: "click", Easing: "ease", Timing: extract.Timing{DurationMs: 300},
		Site: extract.Site{Origin: &extract.Origin{URL: "https://example.test/app.js", Line: 7}},
	}}}
	const table = `MECHANISM  TARGET           NAME  TRIGGER  TIMING  EASING  SOURCE
waapi      #frame >>> #dot  pop   click    300 ms  ease    /app.js:7
`

	It("matches by mechanism, whole target and conditions", func() {
		Expect(graph).To(HaveBehaviour(extract.WAAPI, "#dot", HaveField("Name", "pop")))
		Expect(&graph).To(And(HaveBehaviour(extract.WAAPI, "#frame >>> #dot"), HaveBehaviour(extract.WAAPI, "")))
		Expect(graph).NotTo(Or(HaveBehaviour(extract.WAAPI, "#do"), HaveBehaviour(extract.SMIL, "#dot"), HaveBehaviour(extract.WAAPI, "#dot", HaveField("Name", "x"))))
	})

	It("explains itself", func() {
		Expect(HaveBehaviour(extract.SMIL, "#dot").FailureMessage(graph)).To(Equal("Expected a smil behaviour on #dot, but none was observed.\n" +
			"With that mechanism or target there are:\n" + table + "Next: if it needs an action that the drive did not take, capture with that step."))
		Expect(HaveBehaviour(extract.WAAPI, "").NegatedFailureMessage(graph)).To(Equal("Expected no waapi behaviour, but there is:\n" + table))
		Expect(HaveBehaviour(extract.WAAPI, "#dot", HaveField("Name", "x")).FailureMessage(graph)).To(
			HavePrefix("There is a waapi behaviour on #dot, but it differs.\nValue for field 'Name'"))
	})

	It("cannot say that a partial graph lacks a behaviour", func() {
		partial := graph
		partial.Partial = true
		Expect(partial).To(HaveBehaviour(extract.WAAPI, "#dot"))
		Expect(HaveBehaviour(extract.SMIL, "#dot").Match(partial)).Error().To(MatchError(ContainSubstring("the graph is partial")))
	})

	It("refuses a mechanism, a condition or a value that is wrong", func() {
		Expect(HaveBehaviour("keyframes", "").Match(graph)).Error().To(MatchError(ContainSubstring("css-keyframes, css-transition")))
		Expect(HaveBehaviour(extract.WAAPI, "", HaveField("NoSuchField", "")).Match(graph)).Error().To(HaveOccurred())
		Expect(HaveBehaviour(extract.WAAPI, "").Match("graph")).Error().To(HaveOccurred())
	})
})
