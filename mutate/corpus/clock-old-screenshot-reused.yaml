id: clock-old-screenshot-reused
why: "Rule: a screenshot is reused only while nothing has been painted."
file: internal/drive/screen.go
in: "(*screen).drawFrame"
find: "frame.HasDamage"
replace: "frame.HasDamage && false"
package: ./internal/drive/clocktest
expect: "Motion under the clock takes a new screenshot when only the paint has changed after a rest"
