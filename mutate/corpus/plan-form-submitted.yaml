id: plan-form-submitted
why: 'Rule: a form''s submit button is declined.'
file: internal/plan/refusal.go
in: refuseActivation
find: 'f.InForm'
replace: 'false'
package: ./internal/plan
expect: 'A click is declined on a submit button'
