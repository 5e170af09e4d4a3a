package dossier

import (
	"flag"
	"slices"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"pgregory.net/rapid"
)

var _ = ginkgo.Describe("the firm rule", func() {
	ginkgo.It("closes a case by itself only on agreeing evidence with a person's intent", func() {
		for name, value := range map[string]string{"rapid.seed": "8", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
			gomega.Expect(flag.Set(name, value)).To(gomega.Succeed())
		}
		signal := rapid.Custom(func(t *rapid.T) Signal {
			return Signal{
				Kind:   rapid.SampledFrom([]string{SignalIntent, SignalMarker, SignalSmell}).Draw(t, "kind"),
				Says:   rapid.SampledFrom([]Decision{"", Intentional, Bug}).Draw(t, "says"),
				Symbol: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "symbol"),
				Routes: []string{"GET /a"},
			}
		})
		closed := 0
		rapid.Check(ginkgo.GinkgoT(), func(t *rapid.T) {
			status := rapid.SampledFrom([]int{200, 404, 500}).Draw(t, "status")
			state := State{Evidence: Evidence{
				Routes:  []Route{{Method: "GET", Path: "/a"}},
				Signals: rapid.SliceOfN(signal, 0, 5).Draw(t, "signals"),
				Site:    &Site{Pages: []Page{{Path: "/a", Status: status}}},
			}}
			state.reconcile()
			for _, c := range state.Cases {
				own := slices.DeleteFunc(slices.Clone(state.Evidence.Signals), func(s Signal) bool { return s.Symbol != c.Symbol })
				intent := slices.ContainsFunc(own, func(s Signal) bool { return s.Kind != SignalSmell && s.Says != "" })
				agrees := !slices.ContainsFunc(own, func(s Signal) bool { return s.Says != own[0].Says })
				if isClosed := c.Status != StatusOpen; isClosed != (intent && agrees) || isClosed && c.Decision != own[0].Says {
					t.Fatalf("%+v is %s as %q", own, c.Status, c.Decision)
				} else if isClosed {
					closed++
				}
			}
		})
		gomega.Expect(closed).To(gomega.BeNumerically(">", 100))
	})
})
