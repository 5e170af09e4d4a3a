id: storage-state-part-dropped
why: 'The IndexedDB of a storage state was dropped in silence.'
file: internal/settings/storagestate/storagestate.go
in: 'parse'
find: 'len(parts) > 0'
replace: 'false'
package: ./internal/settings/storagestate
expect: 'A storage state is refused with IndexedDB'
