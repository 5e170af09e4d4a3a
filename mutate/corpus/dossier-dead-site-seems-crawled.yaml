id: dossier-dead-site-seems-crawled
why: 'Rule: a site that does not load must not be saved as a crawl with no disagreement.'
file: dossier/crawl.go
in: visitAll
find: 'seen == nil && len(site.Pages) == 0'
replace: 'false'
package: ./dossier
expect: 'Crawl saves nothing when the first page does not load'
