id: guard-required-module
why: 'Fixed bug: the name in require(''path'').join(...) was taken for the first folder of the path, so the write passed.'
file: internal/shellscan/inline.go
in: '(*shell).pathsOf'
find: 'required.ReplaceAllString(expression, "")'
replace: 'required.ReplaceAllString(expression, "$0")'
package: ./internal/rails
expect: 'Guard blocks each kind of shell write'
