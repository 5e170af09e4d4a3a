id: plan-file-picker-clicked
why: 'Rule: a file input is declined.'
file: internal/plan/refusal.go
in: refuseActivation
find: 'f.Type == "file"'
replace: 'false'
package: ./internal/plan
expect: 'A click is declined on a file input'
