package sourcemap_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/source/sourcemap"
)

func TestSourceMap(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sourcemap")
}

const (
	address = "https://example.test/js/app.js.map"
	// Line 0 maps columns 0 and 4 to a.js and has no original from 8 on. Line 1 is empty. Line 2 maps column 16 to b.js.
	flat    = `{"version":3,"sourceRoot":"../src","sources":["a.js","b.js"],"x_google_ignoreList":[1,7],"mappings":"AAAA,IACEA,I;;gBCDD"}`
	indexed = `{"version":3,"sections":[{"offset":{"line":0,"column":0},"map":` + flat + `},
		{"offset":{"line":2,"column":20},"map":{"version":3,"sources":["c.js"],"mappings":"EAAA;AACA"}}]}`
)

func find(text string, line, column int) string {
	GinkgoHelper()
	m, err := sourcemap.Parse([]byte(text), address)
	Expect(err).NotTo(HaveOccurred())
	if position, ok := m.Find(line, column); ok {
		return fmt.Sprintf("%s:%d:%d", position.Name, position.Line, position.Column)
	}
	return ""
}

var _ = Describe("A source map", func() {
	DescribeTable("answers", func(text string, line, column int, want string) { Expect(find(text, line, column)).To(Equal(want)) },
		Entry("at a mapping", flat, 0, 4, "../src/a.js:1:2"),
		Entry("after a mapping", flat, 0, 3, "../src/a.js:0:0"),
		Entry("with long and negative numbers", flat, 2, 16, "../src/b.js:0:1"),
		Entry("behind a byte order mark", "\ufeff"+flat, 0, 0, "../src/a.js:0:0"),
		Entry("on a section's first line, shifted by its column", indexed, 2, 22, "c.js:0:0"),
		Entry("on a section's later lines, not shifted", indexed, 3, 0, "c.js:1:0"),
	)

	DescribeTable("does not guess", func(text string, line, column int) { Expect(find(text, line, column)).To(BeEmpty()) },
		Entry("in code with no original", flat, 0, 9),
		Entry("from the line before", flat, 3, 0),
		Entry("before a line's first mapping", flat, 2, 15),
		Entry("from the section before", indexed, 2, 21),
	)

	It("resolves its sources against its address, and marks the ignored ones", func() {
		m, err := sourcemap.Parse([]byte(flat), address)
		Expect(err).NotTo(HaveOccurred())
		Expect(m.Sources).To(HaveExactElements(
			And(HaveField("URL", "https://example.test/src/a.js"), HaveField("Ignored", false)), HaveField("Ignored", true)))
	})

	DescribeTable("is refused", func(text, want string) {
		Expect(sourcemap.Parse([]byte(text), address)).Error().To(MatchError(ContainSubstring(want)))
	},
		Entry("if it is not JSON", "<html>", "JSON"),
		Entry("in another version", `{"version":4,"mappings":""}`, "version 4"),
		Entry("without mappings", `{"version":3}`, "no mappings"),
		Entry("with an unfinished number", `{"version":3,"sources":["a"],"mappings":"AAAg"}`, "malformed"),
		Entry("with three fields", `{"version":3,"sources":["a"],"mappings":"AAA"}`, "malformed"),
		Entry("with an unknown source", `{"version":3,"sources":["a"],"mappings":"ACAA"}`, "does not list"),
		Entry("with a negative line", `{"version":3,"sources":["a"],"mappings":"AADA"}`, "out of range"),
		Entry("with a section that is elsewhere", `{"version":3,"sections":[{"offset":{},"url":"b.map"}]}`, "no map of its own"),
	)
})

func FuzzParse(f *testing.F) {
	f.Add(flat, 0, 4)
	f.Add(indexed, 2, 22)
	f.Fuzz(func(t *testing.T, text string, line, column int) {
		if m, err := sourcemap.Parse([]byte(text), address); err == nil {
			if position, ok := m.Find(line, column); ok && (position.Name == "" || position.Line < 0 || position.Column < 0) {
				t.Errorf("found %+v", position)
			}
		}
	})
}
