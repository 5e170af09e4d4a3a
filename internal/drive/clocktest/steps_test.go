package clocktest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/testsite"
)

// numbered gives each step its number and 100 ms.
func numbered(steps ...archive.Action) []archive.Action {
	for i := range steps {
		steps[i].N, steps[i].WaitMs = i+1, 100
	}
	return steps
}

func click(selector string) archive.Action {
	return archive.Action{Do: explore.Click, On: &archive.Control{Selector: selector}}
}

var _ = It("reloads, goes back and forward, and goes to an address, all in page time", func(ctx SpecContext) {
	visited := `log = JSON.parse(sessionStorage.log ?? '[]')
		const arrive = () => { log.push(location.pathname + location.hash + '@' + (Date.now() - 1600000000000)); sessionStorage.log = JSON.stringify(log) }
		onhashchange = arrive; arrive()`
	log, result := visit{
		script: visited, config: testsite.Config{Files: map[string]string{"/next": testsite.Page("", visited)}},
		then: numbered(archive.Action{Do: explore.Back}, archive.Action{Do: explore.Goto, Text: "/next"}, archive.Action{Do: explore.Reload},
			archive.Action{Do: explore.Back}, archive.Action{Do: explore.Forward}, archive.Action{Do: explore.Goto, Text: "/next#part"}, archive.Action{Do: explore.Back}),
	}.run(ctx)
	Expect(log).To(HaveExactElements("/@0", "/next@100", "/next@200", "/@300", "/next@400", "/next#part@500", "/next@600"))
	Expect(result.Checkpoints[1].Outcome).To(Equal("the history has no page there"))
	Expect(result.Held).To(BeEmpty())
})

var _ = It("answers dialogs as each step says", func(ctx SpecContext) {
	accepting := click("#b")
	accepting.Dialog = explore.Accept
	log, _ := visit{body: `<button id=b onclick="log.push(confirm('Sure?'), prompt('Name?', 'Ann'))">Go</button>`, then: numbered(click("#b"), accepting, click("#b"))}.run(ctx)
	Expect(log).To(Equal([]any{false, nil, true, "Ann", false, nil}))
})

var _ = It("takes a page through the same states with and without reading it", func(ctx SpecContext) {
	v := visit{
		body: `<button id=b onclick="box.style.width = box.offsetWidth + 10 + 'px'; scrollBy(0, 5)">Go</button><div id=box style="width: 9px; height: 200vh; transition: width 150ms"></div>`,
		script: `new ResizeObserver(() => note('width ' + box.offsetWidth)).observe(box)
			for (const type of ['scroll', 'transitionend', 'transitioncancel']) addEventListener(type, () => note(type))`,
		then: numbered(click("#b"), click("#b"), archive.Action{Do: explore.Wait}),
	}
	read, _ := v.run(ctx)
	v.unread = true
	unread, result := v.run(ctx)
	Expect(unread).To(And(Equal(read), ContainElement(HavePrefix("transitionend"))))
	Expect(result.Checkpoints).To(HaveEach(And(HaveField("Root", BeNil()), HaveField("Screenshot", BeEmpty()))))
})

var _ = DescribeTable("A refresh happens in page time",
	func(ctx SpecContext, body, script string) {
		log, _ := visit{
			body: body, script: script, waits: []int64{5000},
			config: testsite.Config{Files: map[string]string{"/next": `<script>log = [Date.now() - 1600000000000]</script>`}},
		}.run(ctx)
		Expect(log).To(Equal([]any{2000.0}))
	},
	Entry("from the markup", `<meta http-equiv=Refresh content="2; URL='/next'">`, ""),
	Entry("from a script", "", `setTimeout(() => document.head.insertAdjacentHTML('beforeend', '<meta http-equiv=refresh content="1,next">'), 1000)`),
)
