id: sibling-link-untried
why: 'Fixed bug: a route that crashes on a wrong parameter stayed unproven, though its sibling had accepted a value for it.'
file: dossier/rebuild/internal/derive/links.go
in: 'explorer.provenLink'
find: 'return []option{link}'
replace: 'return nil'
package: ./dossier/rebuild
expect: 'Generate gives a parameter what it is for a sibling route, where a wrong one ends the app'
