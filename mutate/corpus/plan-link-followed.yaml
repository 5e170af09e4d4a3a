id: plan-link-followed
why: 'Rule: a link to another page is declined, even if it has a fragment.'
file: internal/explore/refusal.go
in: refuseLink
find: 'document == current'
replace: 'document+current != ""'
package: ./internal/explore
expect: 'A click is declined on a link to another page'
