package archive_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

// These samples are never edited: every later release must open them.
var _ = Describe("What the first release with sites wrote", func() {
	expectBothPages := func(dir string) {
		GinkgoHelper()
		Expect(archive.Inspect(dir)).To(HaveField("Complete", true))
		site, err := archive.OpenSite(dir)
		Expect(err).NotTo(HaveOccurred())
		page, err := site.Find("/t/b.html")
		Expect(err).NotTo(HaveOccurred())
		a, err := site.OpenLinked(page)
		Expect(err).NotTo(HaveOccurred())
		var bodies []string
		for _, entry := range a.Entries {
			bodies = append(bodies, contentOf(a, entry.Body))
		}
		Expect(a.URL).To(HaveSuffix("/b.html"))
		Expect(bodies).To(ContainElements(ContainSubstring("first"), ContainSubstring("second")))
	}

	It("opens as a crawl", func() { expectBothPages("testdata/site-v1") })

	It("opens as an export", func() {
		dir := newDir()
		Expect(archive.Import(context.Background(), "testdata/site-v1.wacz", dir, archive.ImportOptions{})).To(HaveField("Counts.Pages", 2))
		expectBothPages(dir)
	})
})
