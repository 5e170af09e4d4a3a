package config

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

func TestWhereASitesPagesAreOnTheLiveSide(t *testing.T) {
	site := &archive.Site{Pages: []archive.Page{{URL: "http://a.test/docs/"}, {URL: "https://a.test/docs/b.html?x=1"}, {URL: "https://a.test/about"}}}
	for live, want := range map[string][]string{
		"http://copy.test":             {"http://copy.test/docs/", "http://copy.test/docs/b.html?x=1", "http://copy.test/about"},
		"http://me:pw@copy.test/docs/": {"http://me:pw@copy.test/docs/", "http://me:pw@copy.test/docs/b.html?x=1", "http://me:pw@copy.test/about"},
		"http://copy.test/v2":          {"http://copy.test/v2/", "http://copy.test/v2/b.html?x=1", "http://copy.test/about"},
		"http://copy.test/about":       {"http://copy.test/about"},
		"http://a.test/docs/":          {"http://a.test/docs/", "https://a.test/docs/b.html?x=1", "https://a.test/about"},
	} {
		g := &SiteGate{first: site, page: Page{Target: live}}
		var got []string
		for _, page := range g.pages() {
			got = append(got, g.liveAddress(g.live(), page))
		}
		NewWithT(t).Expect(got).To(Equal(want), live)
	}
}
