id: plan-yes-to-delete
why: 'Fixed bug: Yes was clicked in a dialog that asked whether to delete.'
file: internal/explore/refusal.go
in: "refuseControl"
find: 'f.Question'
replace: '""'
package: ./internal/explore
expect: 'A click is declined on a yes to a destructive question'
