package matchers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/matchers"
)

var _ = Describe("NoticeFaults", func() {
	It("judges the share, rounded down, and names the survivors", func() {
		survivor := baseline.Mutant{From: "<", To: "<="}
		survivor.File, survivor.Line = "cart.js", 4
		report := &baseline.AuditReport{Noticed: 2, Mutants: 3, Survivors: []baseline.Mutant{survivor}}
		Expect(report).To(matchers.NoticeFaults(66))
		Expect(report).NotTo(matchers.NoticeFaults(BeNumerically(">=", 67)))
		Expect(matchers.NoticeFaults(100).FailureMessage(report)).To(ContainSubstring("cart.js:4"))
		Expect(matchers.NoticeFaults(0).Match(&baseline.AuditReport{})).Error().To(HaveOccurred())
	})
})
