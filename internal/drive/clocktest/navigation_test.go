package clocktest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/plan"
)

var _ = DescribeTable("Held-back navigations are noted",
	func(ctx SpecContext, handler string, paths ...string) {
		_, result := visit{
			body: `<button id=b>Go</button>`,
			// The work lets the browser start on a request that it would otherwise drop, as it does by chance.
			script: `const work = () => { for (let i = 0, x = 0; i < 2e7; i++) log.sum = x += Math.sqrt(i) }
				const save = href => Object.assign(document.createElement('a'), {href, download: 'f'}).click()
				b.onclick = () => { ` + handler + ` }`,
			then: &archive.Action{N: 1, Do: plan.Click, On: &archive.Control{Selector: "#b"}, WaitMs: 100},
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
	Entry("each, when they are downloads", `save('/a'); work(); save('/b')`, "/a", "/b"),
)
