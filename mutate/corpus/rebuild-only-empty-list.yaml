id: rebuild-only-empty-list
why: 'Fixed bug: verify passed a rebuild whose list was always empty.'
file: dossier/rebuild/internal/pack/unproven.go
in: 'findLists'
find: 'len(expected) > 0'
replace: 'true'
package: ./dossier/rebuild/internal/pack
expect: 'TestUnproven'
