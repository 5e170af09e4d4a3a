id: guard-branch-variable
why: 'Fixed bug: the last branch to set a variable hid the locked path that another gave it.'
file: dossier/rebuild/internal/shellscan/shellscan.go
in: '(*shell).mayBe'
find: 'set && !slices.Equal(own, values)'
replace: 'set && own == nil'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks each kind of shell write'
