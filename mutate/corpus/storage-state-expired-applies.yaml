id: storage-state-expired-applies
why: 'A storage state that had expired was dropped in silence.'
file: internal/settings/storagestate/apply.go
in: '(*State).CheckApplies'
find: '!c.expired(now)'
replace: 'true'
package: ./internal/settings/storagestate
expect: 'A storage state does not apply once it has expired'
