package redact_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/redact"
)

const form = "application/x-www-form-urlencoded"

func digest(contentType, body string) string {
	GinkgoHelper()
	sum, err := redact.Rules{Salt: "salt"}.BodyDigest(contentType, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	return sum
}

func multipartBody(boundary, item, password string) (contentType, body string) {
	part := "--" + boundary + "\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s\r\n"
	return "multipart/form-data; boundary=" + boundary, fmt.Sprintf(part+part, "item", item, "password", password) + "--" + boundary + "--\r\n"
}

var _ = Describe("BodyDigest", func() {
	long := strings.Repeat("x", 5<<20)
	vary := func(contentType, body string) (string, string) {
		return digest(contentType, strings.ReplaceAll(body, "$", "first")), digest(contentType, strings.ReplaceAll(body, "$", "second"))
	}

	DescribeTable("ignores a secret", func(contentType, body string) {
		first, second := vary(contentType, body)
		Expect(first).To(Equal(second))
	},
		Entry("in JSON sent as text", "text/plain", `{"user":"ann","password":"$"}`),
		Entry("deep in JSON", "", ` [{"a":{"apiKey" : "\"$"}}]`),
		Entry("that is an object", "", `{"credentials":{"a":["}",1],"b":"$"}}`),
		Entry("under an escaped name", "", `{"\u0074oken":"$"}`),
		Entry("in a Socket.IO packet", "", `42/chat,["join",{"token":"$"}]`),
		Entry("in JSON inside a string", "", `["{\"token\":\"$\"}"]`),
		Entry("in a URL inside JSON", "", `{"page":"https://a.test/?token=$"}`),
		Entry("after megabytes of JSON", "", `{"a":"`+long+`","password":"$"}`),
		Entry("in a form", form+"; charset=UTF-8", "flag&user=ann&pass%77ord=$"),
		Entry("in a form sent as text", "text/plain", "user=ann&password=$"),
	)

	DescribeTable("tells apart bodies that differ", func(contentType, body string) {
		first, second := vary(contentType, body)
		Expect(first).NotTo(Equal(second))
	},
		Entry("after a secret", "", `{"auth":{"a":[1]},"token":"x\\","id":"$"}`),
		Entry("after a secret word that is a value", "", `["password","$"]`),
		Entry("in a bare key", "", `{"key":"$"}`),
		Entry("in prose that looks like a query", "", `{"source":"let a = b ? token = 1 : $"}`),
		Entry("in cut-off JSON", "", `{"id":"$`),
		Entry("in a form field", form, "password=x&id=$"),
		Entry("at the end of a long form", form, "a="+long+"$"),
		Entry("at the end of a long string", "", `["`+long+`$"]`),
		Entry("as plain bytes", "application/octet-stream", "\x00$"),
		Entry("in malformed multipart", "multipart/form-data; boundary=b", "$"),
		Entry("after the last boundary of unfinished multipart", "multipart/form-data; boundary=b", "--b\r\n\r\nx\r\n--b\r\nA: $"),
	)

	It("ignores a multipart boundary and its secret fields, but no other field", func() {
		Expect(digest(multipartBody("aaa", "tea", "first"))).To(Equal(digest(multipartBody("bbbb", "tea", "second"))))
		Expect(digest(multipartBody("aaa", "tea", "first"))).NotTo(Equal(digest(multipartBody("aaa", "jam", "first"))))
	})

	It("is empty for no body", func() {
		Expect(digest(form, "")).To(BeEmpty())
		Expect(redact.Rules{}.BodyDigest("", nil)).To(BeEmpty())
	})

	It("depends on the salt", func() {
		Expect(redact.NewSalt()).NotTo(Equal(redact.NewSalt()))
		Expect(redact.Rules{Salt: "other"}.BodyDigest("", strings.NewReader("x"))).NotTo(Equal(digest("", "x")))
	})

	It("gives no digest for a body that broke off", func() {
		broken := errors.New("reset")
		_, err := redact.Rules{}.BodyDigest("", io.MultiReader(strings.NewReader(`{"a":`), iotest.ErrReader(broken)))
		Expect(err).To(MatchError(broken))
	})
})

func FuzzBodyDigest(f *testing.F) {
	contentType, body := multipartBody("b", `{"pw":1}`, "x")
	f.Add(contentType, body)
	f.Add("", `{"a":"[\"\\u0041\"]","token":{"b":[]}}`)
	f.Add(form, "a=%7B%22pw%22:1}&token=1")
	f.Fuzz(func(t *testing.T, contentType, body string) {
		source := bytes.NewBufferString(body)
		whole, err := redact.Rules{}.BodyDigest(contentType, source)
		trickled, _ := redact.Rules{}.BodyDigest(contentType, iotest.OneByteReader(strings.NewReader(body)))
		if err != nil || whole != trickled || source.Len() > 0 || (whole == "") != (body == "") {
			t.Errorf("digest %q, byte by byte %q, %d bytes unread, error %v", whole, trickled, source.Len(), err)
		}
	})
}

func BenchmarkKey(b *testing.B) {
	for b.Loop() {
		redact.Rules{}.Key("GET", "https://shop.test/api/items?page=2&sort=price&next=%2Fcart%3Fid%3D1&access_token=abcdef")
	}
}
