package evidence_test

import (
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/redact"
)

func linesOf(fields []archive.SentField) (lines []string) {
	for _, field := range fields {
		if !strings.HasPrefix(field.Path, "header content-type") {
			lines = append(lines, field.Path+" = "+field.Value)
		}
	}
	return lines
}

var _ = Describe("What a page sends", func() {
	const form = "application/x-www-form-urlencoded"
	DescribeTable("is taken apart",
		func(contentType, body string, want ...string) {
			Expect(linesOf(evidence.SentFields(http.Header{"Content-Type": {contentType}}, []byte(body)))).To(Equal(want))
		},
		Entry("as JSON, in any order", "text/plain", `{"z": [1, "1"], "a": {"b": null}}`, "body.a.b = null", "body.z[0] = 1", `body.z[1] = "1"`),
		Entry("as JSON that is labelled a form", form, `{"a":"b=c"}`, "body.a = b=c"),
		Entry("as a form", form, "q=desk+lamp&a=&q=2&j=%7B%22n%22%3A1%7D", `body.a = ""`, "body.j.n = 1", "body.q = desk lamp", "body.q[1] = 2"),
		Entry("as multipart", "multipart/form-data; boundary=x", "--x\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.txt\"\r\nContent-Type: text/plain\r\n\r\nhi\r\n--x--\r\n",
			"body.f(file) = a.txt text/plain", "body.f = hi"),
		Entry("as text, if the multipart is broken", "multipart/form-data; boundary=x", "--x\r\nContent-", "body = --x\r\nContent-"),
		Entry("as Socket.IO's message", "", `42["move",{"x":1}]`, "body(prefix) = 42", "body[0] = move", "body[1].x = 1"),
		Entry("as a number", "", "12", "body = 12"),
		Entry("by its hash, if it is no text", "", "\xff\x00", "body = 2 bytes with the SHA-256 ea5dbf9596d187e9"),
	)

	It("has the headers that a script set, and no boundary", func() {
		header := http.Header{"If-Match": {"v7"}, "Accept": {"*/*"}, "Cookie": {"a=b"}, "Sec-Fetch-Mode": {"cors"}, "Content-Type": {"multipart/form-data; boundary=x1"}}
		Expect(evidence.SentFields(header, nil)).To(HaveExactElements(
			archive.SentField{Path: "header content-type", Value: "multipart/form-data"}, archive.SentField{Path: "header if-match", Value: "v7"}))
	})

	hidden := func(body string) string {
		sent := archive.Sent{Fields: evidence.SentFields(nil, []byte(body))}
		return fmt.Sprint(evidence.WithoutSecrets(sent, nil, redact.Rules{Salt: "s"}))
	}

	It("keeps no password, even far into a long body", func() {
		Expect(hidden(`{"user": {"password": "hunter2"}}`)).To(Equal(hidden(`{"user": {"password": "other"}}`)))
		Expect(hidden(`{"a": [` + strings.Repeat("1,", 300) + `1], "password": "hunter2"}`)).NotTo(ContainSubstring("hunter2"))
	})

	It("still tells apart the values of a field that is only named like a secret", func() {
		Expect(hidden(`{"code": "SUMMER"}`)).NotTo(Or(Equal(hidden(`{"code": "WINTER"}`)), ContainSubstring("SUMMER")))
	})
})
