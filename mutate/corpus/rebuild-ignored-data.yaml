id: rebuild-ignored-data
why: 'Fixed bug: uploads and JSON data that git ignores reached the scratch app, and from there the tests.'
file: dossier/rebuild/internal/sandbox/private.go
in: 'holdsData'
find: 'git.Ignores(name)'
replace: 'false'
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace leaves out data that git ignores, and a database by any name'
