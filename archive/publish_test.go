package archive_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

var _ = Describe("Publish", func() {
	It("writes what Open reads", func() {
		a := published()
		Expect(archive.Open(a.Dir)).To(Equal(a))
		Expect(contentOf(a, a.Entries[0].Body)).To(HavePrefix("<h1>Shop"))
	})
})
