id: facts-later-frame-unseen
why: "Fixed bug: a GIF that differed only after its first frame passed."
file: internal/traffic/still.go
in: "animatedKind"
find: |-
  frames < 2
replace: |-
  frames < 2000
package: ./internal/traffic
expect: "An animated picture is known by its bytes"
