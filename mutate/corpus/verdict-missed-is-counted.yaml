id: verdict-missed-is-counted
why: 'Rule: a gap must reach the verdict, not only the list.'
file: internal/judge/ledger.go
in: (*ledger).missed
find: 'max(weight, 1)'
replace: '0'
package: ./internal/judge
expect: 'The verdict is INCOMPLETE when the drive was cut short'
