package pass

import (
	"testing"

	"github.com/onsi/gomega"
)

func TestListsAreSplitAtCommas(t *testing.T) {
	g := gomega.NewWithT(t)
	s, err := NewSetup(Options{VolatileQueryKeys: []string{"t, cb"}, KeepCookies: []string{"a,b,", "c"}, OnlyHosts: []string{"a.test, b.test"}, BlockHosts: []string{"c.test,d.test"}}, nil)
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect([][]string{s.Rules.VolatileQueryKeys, s.Rules.KeptCookies, s.Hosts.Only, s.Hosts.Block}).To(gomega.Equal(
		[][]string{{"t", "cb"}, {"a", "b", "c"}, {"a.test", "b.test"}, {"c.test", "d.test"}}))
	g.Expect(NewSetup(Options{KeepCookies: []string{""}}, nil)).Error().To(gomega.MatchError(gomega.ContainSubstring("empty name")))
}
