id: guard-script-helper
why: 'Fixed bug: a locked path that an inline script passed to its own function was missed.'
file: dossier/rebuild/internal/shellscan/inline.go
in: '(*shell).pathsOf'
find: 'passedExpressions(script, name)'
replace: 'nil'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks each kind of shell write'
