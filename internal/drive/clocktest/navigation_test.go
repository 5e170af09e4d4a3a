package clocktest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

var _ = DescribeTable("Held-back navigations are noted",
	func(ctx SpecContext, handler string, paths ...string) {
		_, result := visit{
			body: `<button id=b>Go</button>`,
			// The work lets the browser start on a request that it would otherwise drop, as it does by chance.
			script: `const work = () => { for (let i = 0, x = 0; i < 2e7; i++) log.sum = x += Math.sqrt(i) }
				const save = href => Object.assign(document.createElement('a'), {href, download: 'f'}).click()
				b.onclick = () => { ` + handler + ` }`,
			then: []archive.Action{{N: 1, Do: explore.Click, On: &archive.Control{Selector: "#b"}, WaitMs: 100}},
		}.run(ctx)
		var expected []any
		for _, path := range paths {
			expected = append(expected, HaveField("URL", HaveSuffix(path)))
		}
		Expect(result.Checkpoints[1].Held).To(ConsistOf(expected...))
		Expect(result.Held).To(ConsistOf(expected...))
	},
	Entry("but for one that the next replaces at once", `location = '/a'; work(); location = '/b'`, "/b"),
	Entry("each, when time passes between them", `location = '/a'; setTimeout(() => location = '/b', 20)`, "/a", "/b"),
	Entry("each, when separate input events cause them", `location = '/b' }; b.onmousedown = () => { location = '/a'`, "/a", "/b"),
	Entry("each, when they are downloads", `save('/a'); work(); save('/b')`, "/a", "/b"),
)

var _ = It("notes each held-back navigation on the real clock", func(ctx SpecContext) {
	_, result := visit{
		body: `<button id=b onclick="location = '/a'; setTimeout(() => location = '/b', 500)">Go</button>`, realClock: true,
		then: []archive.Action{{N: 1, Do: explore.Click, On: &archive.Control{Selector: "#b"}, WaitMs: 2000}},
	}.run(ctx)
	Expect(result.Held).To(HaveExactElements(HaveField("URL", HaveSuffix("/a")), HaveField("URL", HaveSuffix("/b"))))
})
