package extract

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("The library at an address", func(address, want string) { Expect(libraryOfAddress(address)).To(Equal(want)) },
	Entry(nil, "https://example.test/node_modules/.pnpm/x@1.0.0/node_modules/@scope/name/index.js", "@scope/name"),
	Entry(nil, "https://example.test/npm/animejs@4.0.0/lib/index.js", "animejs"),
	Entry(nil, "https://example.test/js/jquery-3.7.1.min.js?v=2", "jquery"),
	Entry(nil, "https://example.test/vendor/slider.js", "slider"),
	Entry(nil, "https://example.test/js/three-columns.js", ""),
	Entry(nil, "https://example.test/assets/index-4f2a.js", ""),
)
