id: drive-navigation-hidden-on-real-clock
why: "Fixed bug: on the real clock, a navigation was hidden by any later one of the same step."
file: internal/drive/network.go
in: "(*network).isHeld"
find: "n.virtual()"
replace: "true"
package: ./internal/drive/clocktest
expect: "notes each held-back navigation on the real clock"
