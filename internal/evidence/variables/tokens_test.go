package variables_test

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"net/url"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence/variables"
)

func named(text string) string {
	return variables.Replace(text, variables.Names(func(variables.Token) bool { return true }))
}

var _ = DescribeTable("tokens are found", func(text, want string) { Expect(named(text)).To(Equal(want)) },
	Entry("in an address", "http://shop.test:8080/orders/0b9e1c52-6f0a-4c55-9d0e-0a1b2c3d4e5f/edit?t=00ff00ff00ff00ff", "http://shop.test:8080/orders/{uuid-1}/edit?t={hex16-1}"),
	Entry("after a label", "row-1a2b3c4d /rows/1a2b3c4d 9a2b3c4d", "row-{hex8-1} /rows/{hex8-1} {hex8-2}"),
	Entry("as a number in a path", "/orders/17 /orders/18/items/17 17", "/orders/{orders-1} /orders/{orders-2}/items/{items-1} 17"),
	Entry("however they are escaped", "a3+k/Zq81LmQ0p/x7Yw== ?t=a3%2Bk%2FZq81LmQ0p%2Fx7Yw%3D%3D", "{token-1} ?t={token-1}"),
	Entry("as times", "2031-01-02T03:04:05.678Z, 1924992000000", "{time}, {time}"),
	Entry("and words are not", "undefined-undefined subscriptionCancelled col-md-12 /account/settings/security", "undefined-undefined subscriptionCancelled col-md-12 /account/settings/security"),
)

var _ = DescribeTable("a random token is one token", func(size int, spell func([]byte) string) {
	random, missed := rand.NewChaCha8([32]byte{2}), 0
	for range 5000 {
		bytes := make([]byte, size)
		_, _ = random.Read(bytes)
		if text := named("value\x01" + spell(bytes) + "\x02"); text != "value\x01{token-1}\x02" && text != "value\x01{hex32-1}\x02" {
			missed++
			GinkgoWriter.Println(spell(bytes), text)
		}
	}
	Expect(missed).To(BeZero())
},
	Entry("in hex", 16, hex.EncodeToString),
	Entry("in base32", 20, base32.StdEncoding.EncodeToString),
	Entry("in base64", 64, base64.StdEncoding.EncodeToString),
	Entry("in base64 that needs no padding", 24, base64.StdEncoding.EncodeToString),
	Entry("in base64 for addresses", 16, base64.RawURLEncoding.EncodeToString),
	Entry("in escaped base64", 16, func(bytes []byte) string { return url.QueryEscape(base64.StdEncoding.EncodeToString(bytes)) }),
)
