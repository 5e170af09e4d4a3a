id: rebuild-uncaptured-listed
why: 'Fixed bug: a page whose capture had failed was missing from the list that verify reads.'
file: dossier/rebuild/internal/pack/spec.go
in: '(*Package).writePages'
find: '!archived'
replace: '!archived && false'
package: ./dossier/rebuild/internal/pack
expect: 'the list of pages names a page whose route has no archive'
