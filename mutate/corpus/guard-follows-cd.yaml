id: guard-follows-cd
why: 'Rule: a relative path is relative to where cd went.'
file: dossier/rebuild/internal/shellscan/shellscan.go
in: '(*shell).changeDir'
find: 's.dirs = s.locate(target)'
replace: 's.dirs = s.locate(".")'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks each kind of shell write'
