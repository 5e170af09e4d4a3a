id: plan-yes-to-delete
why: 'Fixed bug: Yes was clicked in a dialog that asked whether to delete.'
file: internal/plan/refusal.go
in: refuseActivation
find: 'f.Question'
replace: '""'
package: ./internal/plan
expect: 'A click is declined on a yes to a destructive question'
