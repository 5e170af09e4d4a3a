id: site-lacks-pages
why: "Rule: a site that lacks pages is no PASS."
file: config/site.go
in: "(*SiteGate).Run"
find: "g.first.Crawled()"
replace: "false"
package: ./capture
expect: "A crawl that its limit of pages ends is incomplete, and its gate is no PASS"
