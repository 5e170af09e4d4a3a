id: verdict-residual-fails
why: 'Rule: one residual is a FAIL.'
file: internal/judge/rules.go
in: decide
find: 'counts[residual] > 0'
replace: 'counts[residual] > 1'
package: ./internal/judge
expect: 'The verdict is FAIL when two steady sides differ'
