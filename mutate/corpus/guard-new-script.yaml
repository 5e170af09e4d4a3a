id: guard-new-script
why: 'Fixed bug: a script without a #! line that the command wrote and ran was not read.'
file: internal/shellscan/programs.go
in: '(*shell).isShellScript'
find: 's.made(file)'
replace: 'false'
package: ./internal/rails
expect: 'Guard blocks each kind of shell write'
