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

func TestEmptyAndIgnoredOptionsAreRefused(t *testing.T) {
	for complaint, all := range map[string][]Option{
		"gate.Against was given an empty":   {Against("")},
		"gate.Out was given an empty":       {Out(" ")},
		"gate.OnlyHosts was given an empty": {OnlyHosts()},
		"gate.Viewport was given an empty":  {Viewport(0, 0)},
		"put it first":                      {RealClock(), Driving(capture.Options{})},
	} {
		gomega.NewWithT(t).Expect(gather(all)).Error().To(gomega.MatchError(gomega.ContainSubstring(complaint)))
	}
}
