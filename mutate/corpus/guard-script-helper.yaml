id: guard-script-helper
why: 'Fixed bug: a locked path that an inline script passed to its own function was missed.'
file: internal/shellscan/inline.go
in: '(*shell).pathsOf'
find: 'passedExpressions(script, name)'
replace: 'nil'
package: ./internal/rails
expect: 'Guard blocks each kind of shell write'
