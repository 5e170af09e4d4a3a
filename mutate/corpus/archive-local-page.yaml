id: archive-local-page
why: 'Rule: an archive cannot send the browser to a local file.'
file: archive/open.go
in: decode
find: "!isWebURL(page.URL)"
replace: 'false'
package: ./archive
expect: Open refuses a page that is a local file
