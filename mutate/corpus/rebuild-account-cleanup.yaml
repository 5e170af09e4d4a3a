id: rebuild-account-cleanup
why: 'Fixed bug: deleting an account took a login, which took another account to delete, without end.'
file: dossier/rebuild/internal/derive/draft.go
in: '(*draft).finish'
find: '!e.personal() || e.deleter.valid[nil].origin == left'
replace: 'true'
package: ./dossier/rebuild
expect: 'Generate logs in, also where deleting an account takes a login'
