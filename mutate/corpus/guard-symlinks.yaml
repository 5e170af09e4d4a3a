id: guard-symlinks
why: 'Rule: a link is another way to a locked file.'
file: internal/rails/fence.go
in: 'resolve'
find: 'hops > 64'
replace: 'hops >= 0'
package: ./internal/rails
expect: 'Guard blocks a file tool by any spelling of a locked path'
