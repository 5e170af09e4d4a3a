package clocktest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

var _ = It("gives each touch of a swipe to the page at its own page time", func(ctx SpecContext) {
	log, _ := visit{
		body:   `<div id=pad style="height: 200px"></div>`,
		script: `for (const type of ['touchstart', 'touchend']) pad.addEventListener(type, event => { event.preventDefault(); note(type) })`,
		then:   []archive.Action{{N: 1, Do: explore.Swipe, On: &archive.Control{Selector: "#pad"}, X: -90, WaitMs: 500}},
	}.run(ctx)
	Expect(log).To(HaveExactElements("touchstart@0", "touchend@96"))
})
