id: verdict-sides-are-compared
why: 'Rule: two steady sides must also agree with each other.'
file: gate/rules.go
in: judgeField
find: 'allAgree(slices.Concat(live, replay), agree)'
replace: 'true'
package: ./gate
expect: 'The verdict is FAIL when two steady sides differ'
