id: plan-new-tab-clicked
why: 'Rule: a link that opens another tab is declined.'
file: internal/explore/refusal.go
in: refuseLink
find: 'strings.ToLower(f.Target)'
replace: '""'
package: ./internal/explore
expect: 'A click is declined on a link with a target'
