id: plan-download-clicked
why: 'Rule: a download is declined.'
file: internal/explore/refusal.go
in: refuseLink
find: 'f.Download'
replace: 'false'
package: ./internal/explore
expect: 'A click is declined on a download'
