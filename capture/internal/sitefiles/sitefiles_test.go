package sitefiles_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/capture/internal/sitefiles"
)

func TestRobots(t *testing.T) {
	g := NewWithT(t)
	robots := sitefiles.ParseRobots("\uFEFFUser-agent: other\r\nDisallow: /\r\n\r\nUSER-AGENT: *\r\nuser-agent: more\r\nDisallow: /private # no\r\nAllow: /private/open\r\n" +
		"Disallow: /*.pdf$\r\nDisallow: /caf%C3%A9\r\nDisallow:\r\nCrawl-delay: 900\r\nSitemap: https://a.test/s.xml\r\n")
	for path, want := range map[string]bool{"/": true, "/private/x": false, "/private/open/x": true, "/a/b.pdf": false, "/a/b.pdf?x": true, "/café": false} {
		address, _ := url.Parse("https://a.test" + path)
		g.Expect(robots.Allows(address)).To(Equal(want), path)
	}
	g.Expect(robots).To(And(HaveField("Delay", 30*time.Second), HaveField("Sitemaps", []string{"https://a.test/s.xml"})))
	g.Expect(sitefiles.ParseRobots("User-agent: *\nDisallow: /\nUser-agent: Clonegate\nDisallow:").Allows(&url.URL{Path: "/"})).To(BeTrue())
}

func TestSitemap(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{
		"\uFEFFhttp://a.test/1?x&y\r\n\r\n",
		`<?xml version="1.0" encoding="ISO-8859-1"?><urlset xmlns="x"><url><loc> http://a.test/1?x&amp;y </loc><image:image><image:loc>no</image:loc></image:image></url></urlset>`,
		"\uFEFF<urlset><url><loc><![CDATA[http://a.test/1?x&y]]></loc></url><url><lo",
	} {
		pages, _ := sitefiles.ParseSitemap(strings.NewReader(text))
		g.Expect(pages).To(Equal([]string{"http://a.test/1?x&y"}), text)
	}
}
