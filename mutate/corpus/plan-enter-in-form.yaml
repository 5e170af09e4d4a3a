id: plan-enter-in-form
why: 'Rule: Enter is not pressed in a form.'
file: internal/explore/refusal.go
in: refuseKey
find: 'f.InForm'
replace: 'false'
package: ./internal/explore
expect: 'The rules cover Enter in a form'
