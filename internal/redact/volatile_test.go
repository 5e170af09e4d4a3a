package redact_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/redact"
)

var _ = Describe("A volatile field of a body", func() {
	rules := redact.Rules{VolatileBodyFields: []string{"sentAt"}}

	DescribeTable("counts for nothing in a digest, and the others still do", func(contentType, body string) {
		digest := func(at, count string) string {
			sum, err := rules.BodyDigest(contentType, strings.NewReader(strings.NewReplacer("AT", at, "COUNT", count).Replace(body)))
			Expect(err).NotTo(HaveOccurred())
			return sum
		}
		Expect(digest("1", "3")).To(And(Equal(digest("22", "3")), Not(Equal(digest("1", "4")))))
	},
		Entry("in JSON", "application/json", `{"items": [{"sentAt": AT, "count": COUNT}]}`),
		Entry("in a form", "application/x-www-form-urlencoded", "sentAt=AT&count=COUNT"),
		Entry("in parts", "multipart/form-data; boundary=b",
			"--b\r\nContent-Disposition: form-data; name=\"sentAt\"\r\n\r\nAT\r\n--b\r\nContent-Disposition: form-data; name=\"count\"\r\n\r\nCOUNT\r\n--b--\r\n"),
	)

	It("is known by its whole name", func() {
		Expect([]string{"body.sentAt", "body.items[0].sentAt.zone", "body.sentAt[1]"}).To(HaveEach(Satisfy(rules.IsVolatile)))
		Expect([]string{"body.sentAtHome", "body.resentAt", "header sentAt"}).NotTo(ContainElement(Satisfy(rules.IsVolatile)))
	})
})
