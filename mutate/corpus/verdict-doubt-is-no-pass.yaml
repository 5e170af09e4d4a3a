id: verdict-doubt-is-no-pass
why: 'Rule: a difference that the seeds could explain is still not equality.'
file: internal/judge/ledger.go
in: (*ledger).doubted
find: 'return unobserved'
replace: 'return equal'
package: ./internal/judge
expect: 'The verdict is INCOMPLETE for a difference that the seeds could explain'
