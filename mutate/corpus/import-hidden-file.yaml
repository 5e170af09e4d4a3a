id: import-hidden-file
why: 'Rule: a HAR cannot copy a hidden file into an archive.'
file: archive/import_body.go
in: importer.openBeside
find: '"/."'
replace: '"/../"'
package: ./archive
expect: Import reads a body from a file beside the HAR, and from nowhere else
