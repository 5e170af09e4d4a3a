id: guard-expansion-budget
why: 'Fixed bug: a loop that doubled a string took memory without bound.'
file: dossier/rebuild/internal/shellscan/limits.go
in: '(*scan).counted'
find: 's.bytes > maxBytes'
replace: 'false'
package: ./dossier/rebuild/internal/guard
expect: 'Guard refuses a command that doubles a string'
