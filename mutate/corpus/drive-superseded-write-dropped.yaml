id: drive-superseded-write-dropped
why: "Fixed bug: a GET that stands for a DELETE was dropped when another navigation followed it."
file: internal/drive/guard.go
in: "(*Page).supersede"
find: |-
  !plan.Writes(earlier.Method, earlier.URL)
replace: |-
  !plan.Writes(earlier.Method, "")
package: ./internal/drive
expect: "TestOnlyAReadInTheSameFrameIsSuperseded"
