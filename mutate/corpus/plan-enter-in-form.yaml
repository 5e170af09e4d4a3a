id: plan-enter-in-form
why: 'Rule: Enter is not pressed in a form.'
file: internal/plan/refusal.go
in: refuseKey
find: 'f.InForm'
replace: 'false'
package: ./internal/plan
expect: 'The rules cover Enter in a form'
