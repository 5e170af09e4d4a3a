id: import-charset-kept
why: 'Rule: text that the exporter decoded is served as UTF-8, or a replay shows other characters.'
file: archive/import_body.go
in: importer.storeContent
find: 'servedAsUTF8(e.Headers, content.Text)'
replace: 'e.Headers'
package: ./archive
expect: Import makes headers true of the body that it stores
