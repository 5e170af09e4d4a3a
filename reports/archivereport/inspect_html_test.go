package archivereport

import (
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

var _ = ginkgo.It("The waterfall cuts a long pause short, and keeps overlaps", func() {
	const ms = time.Millisecond
	starts, end := withoutPauses([]archive.Entry{{Offset: time.Minute, Wait: 10 * ms}, {Wait: 500 * ms}, {Offset: 400 * ms, Receive: 50 * ms}})
	gomega.Expect(append(starts, end)).To(gomega.Equal([]time.Duration{700 * ms, 0, 400 * ms, 710 * ms}))
})
