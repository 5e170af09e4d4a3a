id: rebuild-ignored-code
why: 'Fixed bug: ignored data in a .js file was taken for build output.'
file: dossier/rebuild/internal/sandbox/private.go
in: 'isBuilt'
find: 'exists(code[1]+".ts")'
replace: 'true'
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace leaves out data that git ignores, and a database by any name'
