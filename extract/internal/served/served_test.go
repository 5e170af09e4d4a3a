package served

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/source"
)

func TestServed(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "served")
}

var _ = DescribeTable("A map's reference", func(code, want string) { Expect(mapReference(code)).To(Equal(want)) },
	Entry("is the last one", "//# sourceMappingURL=a.map\nx()\n//# sourceMappingURL=https://example.test/b.map\r\n", "https://example.test/b.map"),
	Entry("may be in a block comment", "a{}/*# sourceMappingURL=a.map*/", "a.map"),
	Entry("may have comments after it", "//@ sourceMappingURL=a.map\n//# debugId=1\n", "a.map"),
	Entry("is not one with code after it", "//# sourceMappingURL=a.map\nx()", ""),
	Entry("is not one in a string", `x = "//# sourceMappingURL=a.map"`, ""),
)

var _ = Describe("Declarations", func() {
	It("are found outside comments, strings and scripts", func() {
		file := &File{Kind: Document, Text: source.NewText(`<script>"@keyframes a {}"</script><style>/* @keyframes b {} */
			p { content: "@keyframes c {"; transition: none; --transition: x } a { transition : color  1s } @keyframes d{}</style>`)}
		Expect(file.Declarations()).To(HaveExactElements(HaveField("Text", "transition : color 1s"), HaveField("Keyframes", "d")))
		Expect(file.Content[file.Declarations()[1].Offset:]).To(HavePrefix("@keyframes d"))
	})
})

func FuzzDocument(f *testing.F) {
	f.Add("<style>@keyframes a{}/*# sourceMappingURL=data:,{} */</style><iframe srcdoc='a&amp;\r\nb'>", "a&\nb", 0, 8)
	f.Fuzz(func(t *testing.T, content, srcdoc string, line, column int) {
		file := &File{Kind: Document, Text: source.NewText(content), files: &Files{}, maps: map[int]mapOutcome{}}
		_, _ = file.Original(line, column)
		file.InlineCall("onclick", srcdoc, line, column, column)
		for _, declaration := range file.Declarations() {
			file.Excerpt(file.Position(declaration.Offset))
		}
		if offset, ok := file.InSrcdoc(srcdoc, column); ok && offset > len(file.Content) {
			t.Errorf("the offset %d is past the end", offset)
		}
	})
}
