id: dossier-compiled-beside-source
why: 'Fixed bug: a stale compiled file beside its TypeScript source gave the routes.'
file: dossier/internal/routes/start.go
in: filesOf
find: '".ts"'
replace: '""'
package: ./dossier
expect: 'routes are exact in compiled-beside.txtar'
