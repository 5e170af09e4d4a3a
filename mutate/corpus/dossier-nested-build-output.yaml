id: dossier-nested-build-output
why: 'Fixed bug: a dist folder beside a nested src folder gave routes.'
file: dossier/internal/source/walk.go
in: (*Repo).walk
find: 'has("src")'
replace: 'false'
package: ./dossier
expect: 'routes are exact in compiled-elsewhere.txtar'
