id: guard-prefix-assignment
why: 'Fixed bug: NAME=value before a command outlived it, and hid the locked path in NAME.'
file: internal/shellscan/programs.go
in: '(*shell).call'
find: 'len(args) > 0'
replace: 'false'
package: ./internal/rails
expect: 'Guard blocks each kind of shell write'
