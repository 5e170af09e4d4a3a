package evidence_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
)

var _ = Describe("Flatten", func() {
	leavesOf := func(text string) []evidence.Leaf {
		GinkgoHelper()
		leaves, isJSON := evidence.Flatten(text)
		Expect(isJSON).To(BeTrue())
		return leaves
	}

	It("names each value by its path", func() {
		Expect(leavesOf(`{"user": {"name": "Ann"}, "items": [{"count": 2}, null], "a.b": ""}`)).To(Equal([]evidence.Leaf{
			{Path: `["a.b"]`, Value: `""`}, {Path: "items[0].count", Value: "2"}, {Path: "items[1]", Value: "null"}, {Path: "user.name", Value: "Ann"},
		}))
	})

	It("ignores the order of keys, in JSON inside a string too", func() {
		Expect(leavesOf(`{"a": 1, "b": "{\"x\":1,\"y\":2}"}`)).To(Equal(leavesOf(`{"b":"{\"y\":2,\"x\":1}","a":1}`)))
	})

	DescribeTable("tells apart", func(a, b string) { Expect(leavesOf(a)).NotTo(Equal(leavesOf(b))) },
		Entry("a number and its text", `{"a": 1}`, `{"a": "1"}`),
		Entry("the order of a list", `[1, 2]`, `[2, 1]`),
		Entry("an empty list and an empty object", `{"a": []}`, `{"a": {}}`),
		Entry("a nested key and a dotted one", `{"a": {"b": 1}}`, `{"a.b": 1}`),
		Entry("an object and its JSON", `{"a": {"b": 1}}`, `{"a": "{\"b\":1}"}`),
		Entry("long ids", `9007199254740993`, `9007199254740992`),
		Entry("the ends of long lists", "["+strings.Repeat("0,", 5000)+"1]", "["+strings.Repeat("0,", 5000)+"2]"),
		Entry("what lies deep", fmt.Sprint(strings.Repeat("[", 99), 1, strings.Repeat("]", 99)), fmt.Sprint(strings.Repeat("[", 99), 2, strings.Repeat("]", 99))),
	)

	It("is false for other text", func() {
		_, isJSON := evidence.Flatten(`{"a": 1} and more`)
		Expect(isJSON).To(BeFalse())
	})
})
