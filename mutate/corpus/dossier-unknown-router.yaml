id: dossier-unknown-router
why: 'Fixed bug: routes on a router from an unknown package were not listed as unresolved.'
file: dossier/internal/routes/express.go
in: 'looksLikeRoute'
find: 'holdsRouter(owner)'
replace: 'false'
package: ./dossier
expect: 'routes are exact in inner-modules.txtar'
