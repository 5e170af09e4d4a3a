id: plan-space-on-declined
why: 'Rule: Space is not pressed on a declined control.'
file: internal/plan/refusal.go
in: refuseKey
find: 'key == "Space"'
replace: 'false'
package: ./internal/plan
expect: 'The rules cover Space on a declined control'
