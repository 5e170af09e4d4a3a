package variables_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"strconv"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence/variables"
)

func TestVariables(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "variables")
}

var _ = DescribeTable("a value", func(first, second, template, fitting string, wrong ...string) {
	templates := variables.Learn([]string{first}, []string{second})
	Expect(templates[0].String()).To(Equal(template))
	Expect(variables.Check(templates, []string{fitting})).To(BeEmpty())
	for _, value := range wrong {
		Expect(variables.Check(templates, []string{value})).To(Equal([]variables.Mismatch{{Place: 0, Repeats: -1}}), value)
	}
},
	Entry("that is fixed", "a.b", "a.b", "a.b", "a.b", "axb", ""),
	Entry("that is empty", "", "", "", "", "a"),
	Entry("with a counter", "/orders/9?tab=a", "/orders/10?tab=a", "/orders/{1}?tab=a", "/orders/731?tab=a", "/orders/x?tab=a", "/order/9?tab=a", "/orders/9?tab=b"),
	Entry("with a label", "usr_00ff00ff", "usr_1a2b3c4d", "usr_{1}", "usr_99999999", "org_1a2b3c4d", "usr_1a2b3c4", "usr_undefined"),
	Entry("with a UUID", "0b9e1c52-6f0a-4c55-9d0e-0a1b2c3d4e5f", "7c1d2e3f-0000-4000-8000-0a1b2c3d4e5f", "{1}", "11111111-2222-4333-8444-555555555555", "17"),
	Entry("with a time", "at 2031-01-02T03:04:05.678Z.", "at 2031-01-02T03:04:06.001Z.", "at {time}.", "at 2032-11-12T13:14:15Z.", "at noon."),
	Entry("with a JWT", "Bearer eyJa.b1.c", "Bearer eyJa.b2.d", "Bearer {1}", "Bearer eyJxx.yy.zz", "Bearer null"),
	Entry("with bytes that are no text", "\xff 1", "\xff 2", "\xff {1}", "\xff 3", "a 3"),
)

var _ = DescribeTable("runs that differ by more than made-up parts have no template", func(first, second string) {
	Expect(variables.Learn([]string{first}, []string{second})[0]).To(BeNil())
},
	Entry(nil, "status: shipped", "status: pending"),
	Entry(nil, "one 1", "one 1 and 2"),
	Entry(nil, "a, 1", "a; 2"),
	Entry(nil, "", "17"),
	Entry(nil, "/users/17/a", "/teams/1/a/b"),
)

var _ = Describe("a run", func() {
	templates := variables.Learn(
		[]string{"4", "/notes/4", "9", "2031-01-02T03:04:05Z", "2031-01-02T03:04:05Z"},
		[]string{"5", "/notes/5", "11", "2031-01-02T03:04:06Z", "2031-01-02T03:04:06Z"})

	It("must repeat an id where the reference does, but not a time", func() {
		Expect(variables.Check(templates, []string{"70", "/notes/70", "3", "2031-01-02T03:04:07Z", "2031-01-02T03:04:08Z"})).To(BeEmpty())
		Expect(variables.Check(templates, []string{"70", "/notes/3", "3", "2031-01-02T03:04:07Z", "2031-01-02T03:04:08Z"})).
			To(Equal([]variables.Mismatch{{Place: 1, Repeats: 0}}))
	})

	It("is held to templates that were stored", func() {
		text, err := json.Marshal(append(templates[:2:2], nil))
		Expect(err).NotTo(HaveOccurred())
		var stored []variables.Template
		Expect(json.Unmarshal(text, &stored)).To(Succeed())
		Expect(variables.Check(stored, []string{"1", "/notes/2", "anything"})).To(HaveLen(1))
	})
})

var _ = DescribeTable("a third random token fits what two others taught", func(spell func([]byte) string) {
	random := rand.NewChaCha8([32]byte{1})
	draw := func() []string {
		bytes := make([]byte, 24)
		_, _ = random.Read(bytes)
		return []string{`<input value="` + spell(bytes) + `">`}
	}
	for range 1000 {
		first, second, third := draw(), draw(), draw()
		templates := variables.Learn(first, second)
		Expect(templates[0]).NotTo(BeNil(), "%s %s", first, second)
		Expect(variables.Check(templates, third)).To(BeEmpty(), "%s %s %s", first, second, third)
		Expect(variables.Check(templates, []string{`<input value="">`})).To(HaveLen(1))
	}
},
	Entry("in hex", hex.EncodeToString),
	Entry("in base64", base64.StdEncoding.EncodeToString),
	Entry("in base64 for addresses", base64.RawURLEncoding.EncodeToString),
	Entry("in escaped base64", func(bytes []byte) string { return url.QueryEscape(base64.StdEncoding.EncodeToString(bytes)) }),
	Entry("in base 36", func(bytes []byte) string {
		return strconv.FormatUint(rand.NewChaCha8([32]byte(append(bytes, make([]byte, 8)...))).Uint64(), 36)
	}),
)
