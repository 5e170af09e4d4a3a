id: dossier-generator-mounts-lost
why: 'Fixed bug: routers that a generator yields were lost, and not listed as unresolved.'
file: dossier/internal/eval/call.go
in: (*Machine).apply
find: 'n.Token("*") != nil'
replace: 'false'
package: ./dossier
expect: 'routes are exact in generators.txtar'
