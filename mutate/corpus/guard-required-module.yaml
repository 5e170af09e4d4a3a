id: guard-required-module
why: 'Fixed bug: the name in require(''path'').join(...) was taken for the first folder of the path, so the write passed.'
file: dossier/rebuild/internal/shellscan/inline.go
in: '(*shell).pathsOf'
find: 'required.ReplaceAllString(expression, "")'
replace: 'required.ReplaceAllString(expression, "$0")'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks each kind of shell write'
