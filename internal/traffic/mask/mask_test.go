package mask_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/traffic/mask"
)

func TestMask(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "mask")
}

func compiled(patterns ...string) (set mask.Set) {
	GinkgoHelper()
	for _, pattern := range patterns {
		one, err := mask.Compile(mask.Mask{Pattern: pattern, Rationale: "it varies"})
		Expect(err).NotTo(HaveOccurred())
		set = append(set, one...)
	}
	return set
}

var _ = Describe("A mask", func() {
	DescribeTable("puts in a value that fits", func(pattern, body, want string) {
		Expect(string(compiled(pattern).Apply([]byte(body)))).To(Equal(want))
	},
		Entry("for its group alone", `As of (\d{4}-\d\d-\d\d)`, "As of 2031-02-03, 3 due on 2031-03-01", "As of 1111-11-11, 3 due on 2031-03-01"),
		Entry("for each whole match", `\d+ ms`, "17 ms, 204 ms", "1 ms, 1 ms"),
		Entry("and keeps JSON valid", `"took": ?(\d+)`, `{"took":250,"hits":3}`, `{"took":1,"hits":3}`),
		Entry("and passes over a group that did not match", `at (\d+)|at noon`, "at noon, at 12", "at noon, at 1"),
	)

	DescribeTable("is refused", func(m mask.Mask, complaint string) {
		Expect(mask.Compile(m)).Error().To(MatchError(ContainSubstring(complaint)))
	},
		Entry("if it is malformed", mask.Mask{Pattern: `(?<=a)b`, Rationale: "x"}, "not a regular expression"),
		Entry("if it matches nothing", mask.Mask{Pattern: `\d*`, Rationale: "x"}, "where there is no text"),
		Entry("if it takes any text", mask.Mask{Pattern: `>([^<]+)<`, Rationale: "x"}, "wholesale"),
		Entry("without a rationale", mask.Mask{Pattern: `at (\d+)`}, "no rationale"),
	)

	It("is refused on a page whose text it mostly hides", func() {
		page := []byte(`<h1>Shop</h1><main>Three lamps are on their way to you</main><p>Page 1</p><script>` + "let aLongScript = 'does not count as text on the page, however long it is'</script>")
		Expect(compiled(`Page (\d)`, `<main>(.*)</main>`).CheckPage(page)).To(MatchError(ContainSubstring("`<main>(.*)</main>` is wholesale")))
		Expect(compiled(`Page (\d)`).CheckPage(page)).To(Succeed())
	})

	DescribeTable("is suggested", func(first, second string, want ...string) {
		patterns := mask.Suggest([]string{first, second}, "")
		Expect(patterns).To(HaveExactElements(want))
		if set := compiled(patterns...); len(want) > 0 {
			Expect(set.Apply([]byte(first))).To(Equal(set.Apply([]byte(second))))
		}
	},
		Entry("for a date and not the count", "3 invoices due as of 2031-02-03", "3 invoices due as of 2031-02-04", `as of (\d{4}-\d\d-\d\d)`),
		Entry("for each part", "Order #17 took 2 ms", "Order #18 took 31 ms", `Order #(\d+)`, `took (\d+)`),
		Entry("by the words after it", "17 people online", "9 people online", `(\d+) people online`),
		Entry("never for a bare value", "17", "9"),
		Entry("never for another sentence", "Sold out", "3 lamps are left"),
	)

	It("is suggested by the markup before a value that has an element to itself", func() {
		const page = `Page: <b>42ms</b> <i class=n>7</i> <td>5</td> <i class=a>3</i> <i class=b>3</i>`
		Expect(mask.Suggest([]string{"42ms", "2ms"}, page)).To(ConsistOf(`Page: <b>(\d+ms)<`))
		Expect(mask.Suggest([]string{"7", "8"}, page)).To(ConsistOf(`<i class=n>(\d+)<`))
		Expect(mask.Suggest([]string{"5", "6"}, page)).To(BeEmpty())
		Expect(mask.Suggest([]string{"3", "4"}, page)).To(BeEmpty())
	})

	It("is suggested for a steady difference only if that is a date", func() {
		Expect(mask.SuggestForDates([]string{"As of Mar 9, 2031: 3", "As of Mar 10, 2031: 3"})).To(HaveLen(1))
		Expect(mask.SuggestForDates([]string{"As of Mar 9, 2031, orders: 3", "As of Mar 10, 2031, orders: 4"})).To(BeEmpty())
	})
})
