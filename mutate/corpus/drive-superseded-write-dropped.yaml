id: drive-superseded-write-dropped
why: "Fixed bug: a navigation that writes was dropped when another navigation followed it."
file: internal/traffic/outbox.go
in: "(*outbox).note"
find: "!explore.Writes(o.held[at].Method)"
replace: "true"
package: ./internal/traffic
expect: "TestOnlyAReadInTheSameFrameIsSuperseded"
