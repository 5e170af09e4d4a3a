id: plan-download-clicked
why: 'Rule: a download is declined.'
file: internal/plan/refusal.go
in: refuseLink
find: 'f.Download'
replace: 'false'
package: ./internal/plan
expect: 'A click is declined on a download'
