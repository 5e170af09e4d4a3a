package clocktest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

var _ = It("refuses full screen to a page that was told that it may ask, and notes the request", func(ctx SpecContext) {
	log, result := visit{
		body:   `<button id=b>Full screen</button>`,
		script: `log.push(document.fullscreenEnabled); b.onclick = () => document.body.requestFullscreen().then(() => log.push('entered'), () => log.push('refused'))`,
		then:   []archive.Action{{N: 1, Do: explore.Click, On: &archive.Control{Selector: "#b"}, Scripted: true, WaitMs: 100}},
	}.run(ctx)
	Expect(log).To(HaveExactElements(true, "refused"))
	Expect(result.Checkpoints[1].Dialogs).To(HaveExactElements("fullscreen: body"))
})
