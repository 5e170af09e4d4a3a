id: dossier-script-output-folder
why: 'Fixed bug: the folder that a build script writes gave routes.'
file: dossier/internal/source/walk.go
in: (*Repo).walk
find: 'r.compiledInto(dir)'
replace: '[]string{}'
package: ./dossier
expect: 'routes are exact in compiled-elsewhere.txtar'
