id: plan-flagged-control-hovered
why: "Fixed bug: a declined link was hovered and focused, and a page that fetches links on hover then deleted."
file: internal/explore/refusal.go
in: "refuseTouch"
find: |-
  refuseActivation(f)
replace: |-
  nil
package: ./internal/explore
expect: "The rules cover a hover"
