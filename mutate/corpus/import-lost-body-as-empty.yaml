id: import-lost-body-as-empty
why: 'Rule: a body that the exporter left out is not served as an empty one.'
file: archive/import_body.go
in: importer.responseBody
find: '!hadNoBody(*e, f)'
replace: 'false'
package: ./archive
expect: Import keeps every entry, and lists those without a body
