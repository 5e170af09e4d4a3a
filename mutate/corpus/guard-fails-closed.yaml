id: guard-fails-closed
why: 'Rule: a call that names no file cannot be shown harmless.'
file: dossier/rebuild/internal/guard/guard.go
in: '(toolCall).writes'
find: 'len(writes) == 0'
replace: 'false'
package: ./dossier/rebuild/internal/guard
expect: 'Guard fails closed'
