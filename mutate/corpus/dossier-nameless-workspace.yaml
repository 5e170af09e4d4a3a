id: dossier-nameless-workspace
why: 'Fixed bug: the routes of a monorepo''s app with an empty package.json were taken for the root''s own.'
file: dossier/internal/source/package.go
in: (*Repo).readPackages
find: 'isWorkspace(pkg.Dir)'
replace: 'false'
package: ./dossier
expect: 'Ingest names an app of a monorepo whose package.json is empty'
