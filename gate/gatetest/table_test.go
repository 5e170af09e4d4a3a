package gatetest

import (
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
)

var _ = ginkgo.DescribeTable("a table is refused", func(table Table, reason string) {
	gomega.Expect(table.validate()).To(gomega.MatchError(gomega.ContainSubstring(reason)))
},
	ginkgo.Entry("with no pages", Table{}, "would check nothing"),
	ginkgo.Entry("when two pages would share a golden", Table{Goldens: "testdata", Pages: Paths("/a/b", "/A-b"), Viewports: []Viewport{Phone}},
		`"/a/b at 390x844" and "/A-b at 390x844" would share the golden a-b-390x844.archive`),
	ginkgo.Entry("with two references", Table{Goldens: "testdata", Reference: func() string { return "" }, Pages: Paths("/")}, "give one"),
)
