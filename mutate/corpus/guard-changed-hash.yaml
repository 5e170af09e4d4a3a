id: guard-changed-hash
why: 'Rule: a locked file that a script changed must show.'
file: dossier/rebuild/internal/guard/locks.go
in: 'compare'
find: 'hash != wanted[path]'
replace: 'hash == ""'
package: ./dossier/rebuild/internal/guard
expect: 'Locks name each file that was changed, removed or added'
