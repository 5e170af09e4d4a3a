id: verdict-unobserved-is-no-pass
why: 'Rule: what could not be read is not equal.'
file: internal/judge/rules.go
in: decide
find: 'counts[unobserved] > 0'
replace: 'false'
package: ./internal/judge
expect: 'The verdict is INCOMPLETE when no side could be read at a checkpoint'
