id: drive-superseded-write-dropped
why: "Fixed bug: a navigation that writes was dropped when another navigation followed it."
file: internal/drive/guard.go
in: "(*Page).supersede"
find: |-
  !explore.Writes(earlier.Method)
replace: |-
  !explore.Writes("GET")
package: ./internal/drive
expect: "TestOnlyAReadInTheSameFrameIsSuperseded"
