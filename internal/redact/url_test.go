package redact_test

import (
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/clonegate/clonegate/internal/redact"
)

var _ = Describe("URL", func() {
	DescribeTable("removes", func(raw, want string) {
		Expect(redact.URL(raw)).To(Equal(want))
		Expect(redact.URL(want)).To(Equal(want), "a second pass changes nothing")
	},
		Entry("user info", "https://ann:p@ss@a.test/x?to=a@b", "https://a.test/x?to=a@b"),
		Entry("user info without a scheme", "//ann:pw@a.test/", "//a.test/"),
		Entry("user info of a URL in the path", "https://a.test/fetch/https://ann:pw@b.test/", "https://a.test/fetch/https://b.test/"),
		Entry("a query token", "https://a.test/?b=%7e+&access_token=s3cret&a", "https://a.test/?b=%7e+&access_token=REDACTED&a"),
		Entry("a token in a relative reference", "../in?code=s3cret#top", "../in?code=REDACTED#top"),
		Entry("a token under an escaped name", "/?api%5Fkey=s3cret", "/?api%5Fkey=REDACTED"),
		Entry("a token after a semicolon", "/?a=1;token=s3cret", "/?a=1;token=REDACTED"),
		Entry("a fragment token", "/cb#id_token=s3cret&state=1", "/cb#id_token=REDACTED&state=1"),
		Entry("a token in a router's fragment", "/#/in?token=s3cret", "/#/in?token=REDACTED"),
		Entry("a session path parameter", "/cart;jsessionid=s3cret/x;v=1", "/cart;jsessionid=REDACTED/x;v=1"),
		Entry("a JWT under any name", "/?t="+jwt, "/?t=REDACTED"),
		Entry("a JWT in the path", "/reset/"+jwt+"/go", "/reset/REDACTED/go"),
		Entry("a token in a nested URL", "/?next=%2Fa%3Ftoken%3Ds3cret%26b%3D1", "/?next=%2Fa%3Ftoken%3DREDACTED%26b%3D1"),
		Entry("a token in an unescaped nested URL", "/?next=https://u:p@b.test/?sig=s3cret", "/?next=https://b.test/?sig=REDACTED"),
		Entry("a token in a twice-escaped URL", "/?n=%252F%253Ftoken%253Ds3cret", "/?n=%252F%253Ftoken%253DREDACTED"),
		Entry("a nested token beside a bad escape", "/?n=%2F100%%3Ftoken%3Ds3cret", "/?n=%2F100%25%3Ftoken%3DREDACTED"),
		Entry("a token in a nested query", "/?state=token%3Ds3cret", "/?state=token%3DREDACTED"),
		Entry("a token in JSON", `/?v={"id":1,"token":"s3cret"}`, `/?v={"id":1,"token":"REDACTED"}`),
		Entry("what only a first removal exposes", "/?token"+jwt+"=s3cret", "/?tokenREDACTED=REDACTED"),
		Entry("a short password", "/?password=abc", "/?password=REDACTED"),
	)

	It("blanks what is nested too deep to search", func() {
		nested := "/?token=s3cret"
		for range 30 {
			nested = "/?next=" + url.QueryEscape(nested)
		}
		Expect(redact.URL(nested)).NotTo(ContainSubstring("s3cret"))
	})

	It("knows secret names however they are spelled", func() {
		for name := range strings.FieldsSeq(`token key api_key apiKey APIKey apikey client_secret password passWord passwd auth
			session PHPSESSID sessionId signature X-Amz-Signature X-Amz-Credential AWSAccessKeyId code auth_code jwt
			csrfmiddlewaretoken user[password] oauth2_verifier SAMLResponse`) {
			Expect(redact.URL("/?"+name+"=s3cret")).To(Equal("/?"+name+"=REDACTED"), name)
		}
	})

	It("leaves names that only contain a secret word", func() {
		for name := range strings.FieldsSeq(`keyword author monkey postcode country_code statusCode sort_key tokenizer passenger design signup`) {
			Expect(redact.URL("/?" + name + "=value")).To(Equal("/?" + name + "=value"))
		}
	})

	DescribeTable("keeps every byte of", func(raw string) { Expect(redact.URL(raw)).To(Equal(raw)) },
		Entry("odd escapes", "HTTP://A.test:80/%7e/100%?b=%zz&&a=+%20#"),
		Entry("a value with a percent sign or a quote", "/?q=100%25&r=%22a%22"),
		Entry("a value with many equals signs", "/?dn=a=1,b=2,c=3,d=4,e=5,f=6,g=7,h=8,i=9,j=10,k=11"),
		Entry("an @ in the path", "https://a.test/@ann/pkg@1.2"),
		Entry("an empty token", "/?token=&a=1"),
		Entry("a short code", "/?code=US&key=2"),
		Entry("a file named in base64", "/eyJidWNrZXQiOiJ4In0.w200.jpg"),
		Entry("a data URL", "data:text/html,<a href='?token=1'>"),
	)
})

var _ = Describe("Text", func() {
	It("redacts each URL and keeps the words around it", func() {
		Expect(redact.Text(`Get "https://u:p@a.test/?token=s3cret": refused (see /help?sig=s3cret), ` + jwt + `. Why?`)).
			To(Equal(`Get "https://a.test/?token=REDACTED": refused (see /help?sig=REDACTED), REDACTED. Why?`))
	})
})

func FuzzURL(f *testing.F) {
	for _, seed := range []string{"https://u:p@a.test/x;sid=1?token=2&n=%2F%3Fkey%3D12345#/a?code=12345", `/?v={"a":"\"","pw":[1]}`, jwt} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		// The proxy redacts once and Publish once more, and both must arrive at one key.
		rules := redact.Rules{VolatileQueryKeys: []string{"n"}}
		if once := redact.URL(raw); redact.URL(once) != once {
			t.Errorf("%q became %q, then %q", raw, once, redact.URL(once))
		} else if rules.Key("GET", raw) != rules.Key("GET", once) {
			t.Errorf("%q and %q have different keys", raw, once)
		}
		for _, name := range []string{"Cookie", "Set-Cookie", "Link", "Refresh", "Sec-WebSocket-Protocol", "X-Other"} {
			rules.Header(name, raw)
		}
	})
}

func TestURLIsIdempotent(t *testing.T) {
	pieces := rapid.SampledFrom(append(strings.Fields(`https:// // / @ u:p ? # & = = ; token key a abcde + %20 % %25 %3F %3D %26 %23 %22 %3B
		{ } [ " "token": "a": : , . \ \" data:`), " ", jwt))
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(pieces, 4, 24), 20, 20).Draw(t, "urls") {
			raw := "/?a=" + strings.Join(parts, "")
			if once := redact.URL(raw); redact.URL(once) != once {
				t.Fatalf("%q became %q, then %q", raw, once, redact.URL(once))
			}
		}
	})
}
