package redact_test

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"strings"
	"testing/iotest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/clonegate/clonegate/internal/redact"
)

const (
	hexToken    = "c41e77b09a5d4f12b8e3"
	base64Token = "q8Zr+T1x/Vb7Lm2KpD9s0w=="
	claims      = "eyJhbGciOiJIUzI1NiJ9.eyJuYW1lIjoiQW5uIn0."
)

func received(contentType, body string) *redact.Secrets {
	s := redact.NewSecrets(nil)
	s.LearnReceived(contentType, strings.NewReader(body))
	return s
}

func inHeader(name, value string) *redact.Secrets {
	s := redact.NewSecrets([]string{"kept"})
	s.LearnHeader(name, value)
	return s
}

var _ = Describe("Secrets", func() {
	DescribeTable("are learned from a body",
		func(body string) {
			Expect(received("text/html", body).Replace("a " + hexToken)).NotTo(ContainSubstring(hexToken))
		},
		Entry("in JSON", `{"accessToken": "`+hexToken+`"}`),
		Entry("in code", `window.state={csrf_token:'`+hexToken+`'}`),
		Entry("in JSON inside a string", `self.push("{\"sessionId\":\"`+hexToken+`\"}")`),
		Entry("in JSON inside an attribute", `<div data-page="{&quot;token&quot;:&quot;`+hexToken+`&quot;}">`),
		Entry("in a meta", `<meta content=`+hexToken+` name=csrf-token>`),
		Entry("in a field", `<input type=hidden name="_token" value="`+hexToken+`">`),
		Entry("in a data attribute", `<p data-api-key=`+hexToken+`>`),
		Entry("in a link", `<a href="/x?a=1&amp;access_token=`+hexToken+`">`),
		Entry("in a form's encoding", `access_token=`+hexToken+`&scope=all`),
		Entry("after Bearer", `curl -H "X: Bearer `+hexToken+`"`),
		Entry("as a JWT's signature", `["`+claims+hexToken+`"]`),
	)

	DescribeTable("are learned from a header",
		func(name, value, secret string) { Expect(inHeader(name, value).Replace(secret)).NotTo(Equal(secret)) },
		Entry("a cookie with any name", "Cookie", "a=1; visitor="+hexToken, hexToken),
		Entry("the id in a signed cookie", "Set-Cookie", "connect.sid=s%3A"+hexToken+".abc; HttpOnly", hexToken),
		Entry("a session of words", "Cookie", "session=my-own-session", "my-own-session"),
		Entry("a bearer token", "Authorization", "Bearer token-4711", "token-4711"),
		Entry("a basic password", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("ann:hunter2!now")), "hunter2!now"),
		Entry("a redirect", "Location", "/app#id_token="+hexToken, hexToken),
	)

	DescribeTable("leave alone",
		func(s *redact.Secrets) { Expect(s.Empty()).To(BeTrue()) },
		Entry("a short value", inHeader("Cookie", "sid=ab12")),
		Entry("preferences and a user's name", inHeader("Cookie", "theme=solarized-dark; user=ann@example.com; seen=1767225600000; session=undefined")),
		Entry("a kept cookie", inHeader("Cookie", "kept="+hexToken)),
		Entry("labels", received("", `{"password":"Password","accessToken":"Your token has expired","token":"color-blue-500"}`)),
		Entry("what is said of a token", received("", `{"token_type":"Bearer1234","token_expires":"2030-01-31T12:00:00Z","token_url":"https://a.test/`+hexToken+`"}`)),
		Entry("ids", received("", `{"id":"`+hexToken+`","key":"`+hexToken+`"}`)),
		Entry("code", received("", `var token=window.WebGL2RenderingContext;a?token=e.getTokenFromStore:0`)),
		Entry("a picture", received("image/png", `token="`+hexToken+`"`)),
	)

	It("are replaced however their punctuation is escaped", func() {
		s := inHeader("X-CSRF-Token", base64Token)
		standIn := s.Replace(base64Token)
		Expect(standIn).NotTo(ContainSubstring("Vb7Lm2"))
		for _, escape := range []func(string) string{
			url.QueryEscape, func(text string) string { return url.QueryEscape(url.QueryEscape(text)) },
			strings.NewReplacer("/", `\/`).Replace, strings.NewReplacer("+", `\u002B`).Replace, strings.NewReplacer("+", "&#43;", "/", "&#x2F;").Replace,
		} {
			Expect(s.Replace(escape(base64Token))).To(Equal(escape(standIn)))
		}
	})

	It("keep a JWT's claims, a maker's prefix and a UUID's form", func() {
		const id = "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d"
		Expect(inHeader("Cookie", "a="+claims+hexToken).Replace(claims + hexToken)).To(And(HavePrefix(claims), Not(HaveSuffix(hexToken))))
		Expect(inHeader("X-Api-Key", "sk_live_"+hexToken).Replace("sk_live_" + hexToken)).To(MatchRegexp(`^sk_live_fa4e[0-9a-f]{16}$`))
		Expect(inHeader("Cookie", "a="+id).Replace(id)).To(MatchRegexp(`^fa4efa4e-\w{4}-4\w{3}-9\w{3}-\w{12}$`))
	})

	It("give a password a stand-in that confirms no guess", func() {
		s := redact.NewSecrets(nil)
		s.LearnSent([]byte("user=ann&password=Hunter2%21now&old_password=Winter7%21ago"))
		Expect(s.Replace("Hunter2!now")).To(And(Equal("Xxxxxx0!xxx"), Equal(s.Replace("Winter7!ago"))))
	})

	It("stay as stand-ins where a replayed page reads them", func() {
		standIn := inHeader("Cookie", "a="+hexToken).Replace(hexToken)
		Expect(redact.Rules{}.Header("Set-Cookie", "a="+standIn+"; Path=/")).To(Equal("a=" + standIn + "; Path=/"))
		Expect(redact.Rules{}.Header("Set-Cookie", "a=ann.smith@example.com:"+standIn)).To(Equal("a=REDACTED"))
		Expect(redact.ReadableURL("/?token=" + standIn + "&otp=123456")).To(Equal("/?token=" + standIn + "&otp=REDACTED"))
	})

	It("have one stand-in each, of their own shape, that is not replaced again", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			random := func(label string) string {
				return "9" + base64.RawURLEncoding.EncodeToString([]byte(hexToken+rapid.StringMatching(`[ -~]{4,30}`).Draw(t, label))) + "9"
			}
			a, b := random("a"), random("b")
			s := inHeader("Cookie", "sid="+a+"; token="+b)
			standIn := s.Replace(a)
			if standIn == a || len(standIn) != len(a) || (a == b) != (standIn == s.Replace(b)) || !inHeader("Cookie", "sid="+standIn).Empty() || s.Reversed().Replace(standIn) != a {
				t.Fatalf("%s became %s", a, standIn)
			}
		})
	})

	It("are replaced at every place in a long body", func() {
		s := inHeader("Cookie", "a="+hexToken)
		body := strings.Repeat(hexToken+" ", 20_000)
		var out bytes.Buffer
		Expect(s.Copy(&out, iotest.HalfReader(strings.NewReader(body)))).To(BeTrue())
		Expect(out.String()).To(Equal(strings.Repeat(s.Replace(hexToken)+" ", 20_000)))
	})
})
