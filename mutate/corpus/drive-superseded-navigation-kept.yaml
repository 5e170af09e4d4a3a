id: drive-superseded-navigation-kept
why: "Fixed bug: a navigation that the next one cancelled was noted or not by chance, which made gates INCOMPLETE."
file: internal/drive/network.go
in: "(*network).isHeld"
find: "string(paused.FrameID)"
replace: "\"\""
package: ./internal/drive/clocktest
expect: "Held-back navigations are noted but for one that the next replaces at once"
