id: dossier-delegated-router-lost
why: 'Fixed bug: a router that middleware calls by hand was left out, and nothing said so.'
file: dossier/internal/routes/router.go
in: (*express).use
find: 'inner != nil && inner != r'
replace: 'inner != nil && inner == r'
package: ./dossier
expect: 'routes are exact in paths.txtar'
