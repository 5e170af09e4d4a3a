id: verdict-sides-are-compared
why: 'Rule: two steady sides must also agree with each other.'
file: internal/judge/rules.go
in: judgeField
find: 'allAgree(slices.Concat(live, replay), agree)'
replace: 'true'
package: ./internal/judge
expect: 'The verdict is FAIL when two steady sides differ'
