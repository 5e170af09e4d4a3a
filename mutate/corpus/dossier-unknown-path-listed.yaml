id: dossier-unknown-path-listed
why: 'Rule: a route whose path is known only at run time is reported, and not listed under a wrong one.'
file: dossier/internal/routes/table.go
in: (*table).addRoute
find: 'strings.Contains(here.prefix, unknownPart)'
replace: 'false'
package: ./dossier
expect: 'routes are exact in unresolved.txtar'
