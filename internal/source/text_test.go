package source_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/source"
)

var _ = Describe("Text", func() {
	It("counts as a browser does: no byte order mark, any line end, and UTF-16 columns", func() {
		text := source.NewText("\ufeffone\r\ntwo\r😀é here")
		offset, ok := text.Offset(2, 4)
		Expect(ok).To(BeTrue())
		Expect(text.Content[offset:]).To(Equal("here"))
		line, column := text.Position(offset)
		Expect([]int{line, column}).To(Equal([]int{2, 4}))
		Expect(text.Excerpt(0, 0)).To(Equal("one"))
		Expect(text.Excerpt(3, 0)).To(BeEmpty())
	})

	It("cuts a long line around the position", func() {
		text := source.NewText(strings.Repeat("é", 500) + "here" + strings.Repeat("é", 500))
		Expect(text.Excerpt(0, 500)).To(MatchRegexp(`^…é{20}hereé{58}…$`))
	})
})
