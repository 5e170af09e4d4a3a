id: guard-changed-hash
why: 'Rule: a locked file that a script changed must show.'
file: internal/rails/locks.go
in: 'compare'
find: 'hash != wanted[path]'
replace: 'hash == ""'
package: ./internal/rails
expect: 'Locks name each file that was changed, removed or added'
