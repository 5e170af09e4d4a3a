id: guard-letter-case
why: 'Rule: on macOS and Windows SPEC/ is spec/.'
file: dossier/rebuild/internal/guard/fence.go
in: 'within'
find: 'strings.HasPrefix(fold(path), fold(dir))'
replace: 'fold(dir) != "" && strings.HasPrefix(path+"/", dir+"/")'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks a file tool by any spelling of a locked path'
