id: storage-state-part-dropped
why: 'A part of a storage state was dropped in silence.'
file: internal/settings/storagestate/storagestate.go
in: 'parse'
find: 'len(parts) > 0'
replace: 'false'
package: ./internal/settings/storagestate
expect: 'A storage state is refused with an unknown part'
