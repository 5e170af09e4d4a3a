id: guard-fails-closed
why: 'Rule: a call that names no file cannot be shown harmless.'
file: internal/rails/guard.go
in: '(toolCall).writes'
find: 'len(writes) == 0'
replace: 'false'
package: ./internal/rails
expect: 'Guard fails closed'
