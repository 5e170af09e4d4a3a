id: plan-new-tab-clicked
why: 'Rule: a link that opens another tab is declined.'
file: internal/plan/refusal.go
in: refuseLink
find: 'strings.ToLower(f.Target)'
replace: '""'
package: ./internal/plan
expect: 'A click is declined on a link with a target'
