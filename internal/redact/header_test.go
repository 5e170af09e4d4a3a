package redact_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/redact"
)

var _ = Describe("Header", func() {
	rules := redact.Rules{KeptCookies: []string{"theme"}}

	DescribeTable("blanks", func(name, value, want string) {
		Expect(rules.Header(name, value)).To(Equal(want))
		Expect(rules.Header(name, want)).To(Equal(want), "a second pass changes nothing")
	},
		Entry("a bearer token", "authorization", "Bearer s3cret", "Bearer REDACTED"),
		Entry("a credential whose first word is no scheme", "Proxy-Authorization", "s3cret s3cret", "REDACTED"),
		Entry("a token-like header", "X-CSRFToken", "s3cret", "REDACTED"),
		Entry("a bearer token under any name", "X-Upstream", "Bearer s3cret", "Bearer REDACTED"),
		Entry("a JWT under any name", "X-User", jwt, "REDACTED"),
		Entry("cookies that are not kept", "Cookie", "sid=a=b; theme=dark; Theme=x; e=; bare", "sid=REDACTED; theme=dark; Theme=REDACTED; e=; REDACTED"),
		Entry("a new cookie but not its attributes", "Set-Cookie", "sid=s3cret; Expires=Wed, 21 Oct 2099 07:28:00 GMT; HttpOnly", "sid=REDACTED; Expires=Wed, 21 Oct 2099 07:28:00 GMT; HttpOnly"),
		Entry("cookies folded by a comma", "Set-Cookie", "theme=dark; Path=/, sid=s3cret; Secure", "theme=dark; Path=/, sid=REDACTED; Secure"),
		Entry("a cookie folded straight after a kept one", "Set-Cookie", "theme=dark, sid=s3cret; Secure", "theme=dark, sid=REDACTED; Secure"),
		Entry("cookies joined by a newline", "Set-Cookie", "theme=dark\nsid=s3cret", "theme=dark\nsid=REDACTED"),
		Entry("a token in Referer", "Referer", "https://a.test/?token=s3cret.", "https://a.test/?token=REDACTED"),
		Entry("a token in Location", "Location", "in?code=s3cret", "in?code=REDACTED"),
		Entry("a token in Link", "Link", `</a?sig=s3cret>; rel=next, <b?p=2>; rel="last"`, `</a?sig=REDACTED>; rel=next, <b?p=2>; rel="last"`),
		Entry("a token in Refresh", "Refresh", "0; URL='/in?token=s3cret'", "0; URL='/in?token=REDACTED'"),
		Entry("a token in a URL of any header", "Report-To", `{"url":"https://r.test/?key=s3cret"}`, `{"url":"https://r.test/?key=REDACTED"}`),
		Entry("a labelled subprotocol", "Sec-WebSocket-Protocol", "access_token, s3cret, chat", "access_token, REDACTED, chat"),
		Entry("an opaque subprotocol", "Sec-WebSocket-Protocol", "graphql-transport-ws,a1b2c3d4e5f6a7b8c9d0e1", "graphql-transport-ws,REDACTED"),
	)

	DescribeTable("keeps", func(name, value string) { Expect(rules.Header(name, value)).To(Equal(value)) },
		Entry("CORS", "Access-Control-Allow-Credentials", "true"),
		Entry("allowed header names", "Access-Control-Allow-Headers", "authorization, x-api-key"),
		Entry("a CSP", "Content-Security-Policy", "script-src 'nonce-abc'; report-uri /r?key=abcd;img-src *"),
		Entry("a challenge", "WWW-Authenticate", `Bearer realm="shop"`),
		Entry("a kept cookie", "Set-Cookie", "theme=dark,wide; Path=/"),
		Entry("a deleted cookie", "Set-Cookie", "sid=; Max-Age=0"),
		Entry("a multipart type", "Content-Type", "multipart/mixed;boundary=a"),
		Entry("the fetch metadata", "Sec-Fetch-Storage-Access", "active"),
	)
})
