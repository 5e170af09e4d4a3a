id: dossier-glob-negation
why: 'Fixed bug: a glob with !(name) matched nothing, so the route files that it loads were missed.'
file: dossier/internal/eval/node.go
in: (*Machine).glob
find: 'group != nil'
replace: 'false'
package: ./dossier
expect: 'routes are exact in generators.txtar'
