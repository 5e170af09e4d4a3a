id: drive-navigation-hidden-by-next-event
why: "Fixed bug: a navigation on one input event was hidden by one on the next, so a copy that left too early could PASS."
file: internal/drive/input.go
in: "(*Page).input"
find: |-
  p.guard.departures = nil
replace: |-
  _ = p.guard
package: ./internal/drive/clocktest
expect: "Held-back navigations are noted each, when separate input events cause them"
