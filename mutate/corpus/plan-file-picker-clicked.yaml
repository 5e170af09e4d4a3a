id: plan-file-picker-clicked
why: 'Rule: a file input is declined.'
file: internal/explore/refusal.go
in: "refuseControl"
find: 'f.Type == "file"'
replace: 'false'
package: ./internal/explore
expect: 'A click is declined on a file input'
