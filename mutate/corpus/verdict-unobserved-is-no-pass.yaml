id: verdict-unobserved-is-no-pass
why: 'Rule: what could not be read is not equal.'
file: gate/rules.go
in: decide
find: 'counts[unobserved] > 0'
replace: 'false'
package: ./gate
expect: 'The verdict is INCOMPLETE when no side could be read at a checkpoint'
