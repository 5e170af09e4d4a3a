id: dossier-crawl-download-failed
why: 'Fixed bug: a download or a 204 counted as a failed visit, with no status.'
file: internal/drive/navigate.go
in: "(*navigator).open"
find: "n.status/100 == 2"
replace: 'false'
package: ./dossier
expect: 'Crawl records the status of a download and of an empty answer'
