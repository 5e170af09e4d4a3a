id: dossier-nested-app-as-router
why: 'Fixed bug: a monorepo package in a folder named app was read as the App Router of the root.'
file: dossier/internal/routes/next.go
in: findNext
find: 'repo.AppOf(top+"/page.js") == dir'
replace: 'true'
package: ./dossier
expect: 'Ingest names the real apps of a monorepo'
