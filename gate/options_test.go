package gate

import (
	"testing"

	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
)

func TestOptionsAddToDriving(t *testing.T) {
	g := gomega.NewWithT(t)
	wait := archive.Action{Do: "wait", WaitMs: 5}
	o, err := gather([]Option{
		Driving(capture.Options{BlockHosts: []string{"a.test"}}), BlockHosts("b.test"), VolatileQueryKeys("t"), KeepCookies("theme"), Steps(wait),
	})
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect(o.capture).To(gomega.Equal(capture.Options{
		BlockHosts: []string{"a.test", "b.test"}, VolatileQueryKeys: []string{"t"}, KeepCookies: []string{"theme"}, Steps: []archive.Action{wait},
	}))
}
