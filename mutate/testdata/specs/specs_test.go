package specs

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
)

func TestSpecs(t *testing.T) { RunSpecs(t, "specs") }

func check(ok bool) {
	if !ok {
		Fail("wrong")
	}
}

var _ = BeforeSuite(func() { check(setUp()) })

var _ = Describe("Shipping (EU)", func() {
	It("is free at $50", Label("money"), func() { check(free(50)) })
	It("is free", func() { check(free(60)) })
	PIt("is pending", func() { check(free(50)) })
	It("is prompt", func(ctx SpecContext) { wait(ctx.Done()) }, SpecTimeout(time.Second))

	Describe("of a cart", Ordered, ContinueOnFailure, func() {
		total := 0
		It("fills", func() { total = 2 * price(); check(total == 50) })
		It("is free once it is full", func() { check(free(total)) })
		It("is free if it is full", func() { check(total < 50 || free(total)) })
	})
})

var _ = Describe("Express Shipping (EU)", func() {
	It("is free", func() { check(free(50)) })
})
