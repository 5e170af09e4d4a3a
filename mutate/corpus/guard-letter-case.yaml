id: guard-letter-case
why: 'Rule: on macOS and Windows SPEC/ is spec/.'
file: internal/rails/fence.go
in: 'within'
find: 'strings.HasPrefix(fold(path), fold(dir))'
replace: 'fold(dir) != "" && strings.HasPrefix(path+"/", dir+"/")'
package: ./internal/rails
expect: 'Guard blocks a file tool by any spelling of a locked path'
