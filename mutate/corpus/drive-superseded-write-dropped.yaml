id: drive-superseded-write-dropped
why: "Fixed bug: a navigation that writes was dropped when another navigation followed it."
file: internal/drive/guard.go
in: "(*Page).supersede"
find: |-
  !plan.Writes(earlier.Method)
replace: |-
  !plan.Writes("GET")
package: ./internal/drive
expect: "TestOnlyAReadInTheSameFrameIsSuperseded"
