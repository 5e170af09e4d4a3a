id: plan-space-on-declined
why: 'Rule: Space is not pressed on a declined control.'
file: internal/explore/refusal.go
in: refuseKey
find: 'key == "Space"'
replace: 'false'
package: ./internal/explore
expect: 'The rules cover Space in a field that is worded like a button'
