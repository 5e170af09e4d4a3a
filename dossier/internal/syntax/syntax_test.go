package syntax_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

func TestSyntax(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "syntax")
}

func parse(name, source string) *syntax.File {
	GinkgoHelper()
	file, err := syntax.Parse(name, []byte(source))
	Expect(err).NotTo(HaveOccurred())
	return file
}

var _ = Describe("Parse", func() {
	It("gives byte offsets, fields, operators and comments", func() {
		source := "\ufeffconst é = 'ü';\r\nif (a /* why */ >= 50) go();\r\n"
		file := parse("a.js", source)
		test := file.Root.Child(1).Field("condition").Unwrap()
		operator := test.Field("operator")
		Expect(operator.Start).To(Equal(strings.Index(source, ">=")))
		Expect(operator.Line()).To(Equal(2))
		Expect(test.Children).To(HaveLen(2))
		Expect(file.Comments).To(HaveExactElements(HaveField("Text()", "/* why */")))
		Expect(file.At(test.Start, test.End)).To(BeIdenticalTo(test))
		Expect(file.ErrorLine).To(BeZero())
	})

	DescribeTable("reads valid source",
		func(name, source string) { Expect(parse(name, source).ErrorLine).To(BeZero()) },
		Entry("that is empty", "a.js", ""),
		Entry("with a shebang", "a.js", "#!/usr/bin/env node\nrun()"),
		Entry("with JSX in a .js file", "a.js", "const a = <p>hi</p>"),
		Entry("with a lone ampersand in JSX", "a.tsx", `const a = <a href="?a=1&b">Q & A, R&D {x & y && z}</a>`),
		Entry("with an old type assertion", "a.ts", "const a = <Router>make()"),
		Entry("with import attributes", "a.mjs", `import a from "./a.json" assert { type: "json" };`),
		Entry("with a type-only re-export", "a.ts", `export type * from "./a";`),
	)

	It("names the first broken line and keeps the rest", func() {
		file := parse("a.js", "require('a');\nconst = = 1;\nimport('b');\n")
		Expect(file.ErrorLine).To(Equal(2))
		Expect(file.Specifiers()).To(Equal([]string{"a", "b"}))
	})

	It("refuses endless nesting", func() {
		_, err := syntax.Parse("a.js", []byte(strings.Repeat("[", 5000)+strings.Repeat("]", 5000)))
		Expect(err).To(MatchError("a.js nests more than 2000 levels deep"))
	})

	It("decodes string literals", func() {
		text, ok := parse("a.js", `'a\n\x41\u{1F600}\d\''`).Root.Child(0).Child(0).StringValue()
		Expect(ok).To(BeTrue())
		Expect(text).To(Equal("a\nA😀d'"))
	})
})
