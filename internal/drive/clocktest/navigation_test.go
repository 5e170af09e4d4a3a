package clocktest_test

import (
	"context"
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/testsite"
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
	Entry("but for those that one frame's handlers replace", `b.style.transition = 'opacity 20ms'; b.offsetTop; b.style.opacity = 0.5
		for (let i = 20; i >= 0; i--) b.addEventListener('transitionend', () => { location = '/' + i; for (let k = 0; k < 2e5; k++) log.sum = Math.sqrt(k) })`, "/0"),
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

var _ = It("survives a command that the browser keeps back for a navigation which the driver had not heard of", func(ctx SpecContext) {
	site := testsite.Config{Files: map[string]string{"/next": "<script>log = ['arrived']</script>"}}
	visit{config: site, finally: func(page *drive.Page) {
		Expect(cdp.Realm{Session: page.Session()}.Evaluate("location = '/next'").Err(ctx)).To(Succeed())
		// The new document is held in the proxy, and with it every command to the old one.
		Eventually(func() bool {
			probe := cdp.Realm{Session: page.Session()}.Evaluate("0")
			select {
			case <-probe.Done():
				return false
			case <-time.After(300 * time.Millisecond):
				return true
			}
		}).Should(BeTrue())
		brief, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		Expect(page.EvalInDocuments(brief, "0", func(string, json.RawMessage) {})).To(Succeed())
		Expect(page.Advance(ctx, 0)).To(Succeed())
		Expect(page.Eval(ctx, "log")).To(MatchJSON(`["arrived"]`))
	}}.run(ctx)
})
