package phases_test

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/sys/phases"
)

func TestAnInnerPhaseIsCountedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var totals phases.Totals
		ctx := phases.Track(phases.Collect(t.Context(), &totals))
		leaveOuter := phases.Enter(ctx, "outer")
		time.Sleep(time.Second)
		leaveInner := phases.Enter(ctx, "inner")
		time.Sleep(2 * time.Second)
		leaveInner()
		time.Sleep(4 * time.Second)
		leaveOuter()
		NewWithT(t).Expect(totals.Spent()).To(Equal(map[string]time.Duration{"outer": 5 * time.Second, "inner": 2 * time.Second}))
	})
}
