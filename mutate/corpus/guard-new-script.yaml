id: guard-new-script
why: 'Fixed bug: a script without a #! line that the command wrote and ran was not read.'
file: dossier/rebuild/internal/shellscan/programs.go
in: '(*shell).isShellScript'
find: 's.made(file)'
replace: 'false'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks each kind of shell write'
