id: storage-state-expired-applies
why: 'A storage state that had expired was dropped in silence.'
file: internal/storagestate/apply.go
in: '(*State).CheckApplies'
find: '!c.expired(now)'
replace: 'true'
package: ./internal/storagestate
expect: 'A storage state does not apply once it has expired'
