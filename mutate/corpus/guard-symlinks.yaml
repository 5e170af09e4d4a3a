id: guard-symlinks
why: 'Rule: a link is another way to a locked file.'
file: dossier/rebuild/internal/guard/fence.go
in: 'resolve'
find: 'hops > 64'
replace: 'hops >= 0'
package: ./dossier/rebuild/internal/guard
expect: 'Guard blocks a file tool by any spelling of a locked path'
