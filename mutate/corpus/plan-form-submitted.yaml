id: plan-form-submitted
why: 'Rule: a form''s submit button is declined.'
file: internal/explore/refusal.go
in: "refuseControl"
find: 'f.InForm'
replace: 'false'
package: ./internal/explore
expect: 'A click is declined on a submit button'
