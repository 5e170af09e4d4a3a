package redact_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/redact"
)

var _ = Describe("Key", func() {
	rules := redact.Rules{VolatileQueryKeys: []string{"_", "a b"}}

	DescribeTable("drops", func(raw, want string) { Expect(rules.Key("GET", raw)).To(Equal("GET " + want)) },
		Entry("the default port and the fragment", "HTTPS://A.test:443#x", "https://a.test/"),
		Entry("no other port", "http://a.test:443/A", "http://a.test:443/A"),
		Entry("volatile keys only", "http://a.test/?_=1&z=2&__=3&a+b=4&y", "http://a.test/?z=2&__=3&y"),
		Entry("an emptied query", "ws://[::1]:80/x?_=1", "ws://[::1]/x"),
		Entry("credentials", "http://u:p@a.test/?token=s3cret", "http://a.test/?token=REDACTED"),
	)

	It("tells methods apart", func() {
		Expect(rules.Key("PUT", "http://a.test/")).NotTo(Equal(rules.Key("GET", "http://a.test/")))
	})
})

var _ = Describe("Nearest", func() {
	candidates := []string{"GET http://a.test/", "POST http://a.test/feed?page=2&t=9", "GET http://a.test/feed?page=1&t=1", "GET http://a.test/feed?page=2&t=1", "GET http://a.test/app.1a2b.js"}

	DescribeTable("names", func(method, raw, want string, keys []string) {
		nearest, volatile := redact.Rules{}.Nearest(method, raw, candidates)
		Expect(nearest).To(Equal(want))
		Expect(volatile).To(Equal(keys))
	},
		Entry("the key that would fix a miss", "GET", "http://a.test/feed?page=2&t=9", candidates[3], []string{"t"}),
		Entry("a key that one side lacks", "GET", "http://a.test/?cb=1", candidates[0], []string{"cb"}),
		Entry("no key for another path", "GET", "http://a.test/app.9f.js?v=1", candidates[4], nil),
		Entry("no key for another method", "PUT", "http://a.test/?cb=1", candidates[0], nil),
		Entry("no key for another order", "GET", "http://a.test/feed?t=1&page=2", candidates[3], nil),
		Entry("no key when only the body differs", "POST", "http://a.test/feed?page=2&t=9", candidates[1], nil),
	)

	It("has no answer without candidates", func() {
		nearest, volatile := redact.Rules{}.Nearest("GET", "http://a.test/?a=1", nil)
		Expect(nearest).To(BeEmpty())
		Expect(volatile).To(BeEmpty())
	})
})
