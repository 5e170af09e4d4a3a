package clocktest_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/testsite"
)

func on(do, selector string) archive.Action {
	return archive.Action{N: 1, Do: do, On: &archive.Control{Selector: selector}, WaitMs: 100}
}

func counting(arrived *atomic.Int32) testsite.Config {
	return testsite.Config{Handlers: map[string]http.HandlerFunc{"/drop": func(http.ResponseWriter, *http.Request) { arrived.Add(1) }}}
}

var _ = DescribeTable("A recorded journey touches no flagged control",
	func(ctx SpecContext, realClock bool) {
		var arrived atomic.Int32
		_, result := visit{
			body:   `<p id=top style="height: 99px; margin: 0">Top</p><a id=a href=/drop style="display: block; height: 2000px">Delete</a>`,
			script: `a.onmouseenter = a.onfocus = () => fetch(a.href)`, config: counting(&arrived), realClock: realClock,
			then: []archive.Action{on(explore.Hover, "#top"), {N: 2, Do: explore.Scroll, Y: 300, WaitMs: 300}, on(explore.Hover, "#a"), on(explore.Focus, "#a")},
		}.run(ctx)
		Expect(arrived.Load()).To(BeZero())
		Expect(result.Checkpoints[3:]).To(HaveEach(HaveField("Outcome", "declined: destructive-wording")))
	},
	Entry("on the virtual clock", false),
	Entry("on the real clock", true),
)

var _ = It("lets a harmless control that appears under the pointer hear of it", func(ctx SpecContext) {
	log, _ := visit{
		body: `<button id=a onclick="a.hidden = true; b.hidden = false">More</button><button id=b hidden onmouseenter="log.push('entered')">Less</button>`,
		then: []archive.Action{on(explore.Click, "#a")},
	}.run(ctx)
	Expect(log).To(HaveExactElements("entered"))
})

var _ = It("holds back a write that was queued before the first step", func(ctx SpecContext) {
	var arrived atomic.Int32
	_, result := visit{
		// So long a chain of requests has its next one wait for page time.
		body: `<button id=b>More</button>`, config: counting(&arrived),
		script: `(async () => { for (let i = 0; i < 39; i++) await (await fetch('/')).text(); for (;;) await (await fetch('/drop', {method: 'POST'})).text() })().catch(() => {})`,
		then:   []archive.Action{{N: 1, Do: explore.Click, On: &archive.Control{Selector: "#b"}, WaitMs: 1000}},
	}.run(ctx)
	Expect(arrived.Load()).To(BeZero())
	Expect(result.Held).To(HaveExactElements(HaveField("Method", "POST")))
})

var _ = DescribeTable("A page that does not respond",
	func(ctx SpecContext, expression, cause string) {
		visit{finally: func(page *drive.Page) {
			brief, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			_, _ = page.Eval(brief, expression)
			Expect(page.ExplainHang(ctx)).To(MatchError(ContainSubstring(cause)))
		}}.run(ctx)
	},
	Entry("is blamed for a script that loops", `for (;;);`, "a script of its own"),
	Entry("is not blamed for a script if it has none", `document.querySelectorAll('script').forEach(s => s.remove()); for (;;);`, "too large"),
	Entry("is not blamed for the time that reading it takes", `getComputedStyle = () => { for (;;); }; __clonegate.snapshot(true)`, "too large"),
)
