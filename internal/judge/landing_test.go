package judge

import (
	"testing"

	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence/landing"
	"github.com/clonegate/clonegate/internal/settings"
)

func TestObstacleRulesOutPass(t *testing.T) {
	for name, c := range map[string]struct {
		stopped int
		price   string
		verdict Verdict
	}{
		"in one pass of the reference":     {1, "10", Incomplete},
		"in one pass of the copy":          {3, "10", Incomplete},
		"on the reference, and no FAIL":    {0, "99", Incomplete},
		"on the copy, which still differs": {2, "99", Fail},
	} {
		t.Run(name, func(t *testing.T) {
			e := pricedEvidence("10", "10", c.price, c.price)
			append(e.live, e.replay...)[c.stopped].Landing.Obstacle = landing.SignIn
			report := judge(e, &Options{Values: settings.Values{Compare: Strict}})
			g := gomega.NewWithT(t)
			g.Expect(report.Verdict).To(gomega.Equal(c.verdict))
			g.Expect(fieldNames(report.Unobserved)).To(gomega.ContainElement("dom:the page asked for"))
		})
	}
}

func TestCopyThatRedirectsToTheReferenceIsNoPass(t *testing.T) {
	e := pricedEvidence("10", "10")
	e.replay[0].Address, e.replay[0].Landing.URL = "http://staging.test/", "http://staging.test/home"
	g := gomega.NewWithT(t)
	g.Expect(judge(e, &Options{Values: settings.Values{Compare: Visible}}).Verdict).To(gomega.Equal(Pass))
	e.replay[0].Landing.URL = e.live[0].Address
	g.Expect(judge(e, &Options{Values: settings.Values{Compare: Visible}}).Verdict).To(gomega.Equal(Incomplete))
}
