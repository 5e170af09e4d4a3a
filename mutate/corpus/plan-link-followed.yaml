id: plan-link-followed
why: 'Rule: a link to another page is declined, even if it has a fragment.'
file: internal/plan/refusal.go
in: refuseLink
find: 'document == current'
replace: 'document+current != ""'
package: ./internal/plan
expect: 'A click is declined on a link to another page'
