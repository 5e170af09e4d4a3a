id: verdict-residual-fails
why: 'Rule: one residual is a FAIL.'
file: gate/rules.go
in: decide
find: 'counts[residual] > 0'
replace: 'counts[residual] > 1'
package: ./gate
expect: 'The verdict is FAIL when two steady sides differ'
