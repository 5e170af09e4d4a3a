id: guard-prefix-assignment
why: 'Fixed bug: NAME=value before a command outlived it, and hid the locked path in NAME.'
file: dossier/rebuild/internal/shellscan/programs.go
in: '(*shell).call'
find: 'len(args) > 0'
replace: 'false'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks each kind of shell write'
