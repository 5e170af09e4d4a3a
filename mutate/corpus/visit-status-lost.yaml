id: visit-status-lost
why: 'Rule: a crawl records the status of each page, or a broken route would seem to work.'
file: dossier/internal/visit/visit.go
in: (*Visitor).Visit
find: 'page.Status()'
replace: '200'
package: ./dossier
expect: Crawl records what it saw, and opens a case only where source and site disagree
