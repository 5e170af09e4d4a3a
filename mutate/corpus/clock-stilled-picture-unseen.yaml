id: clock-stilled-picture-unseen
why: "Rule: an SVG picture is held still, so only its bytes can show that it moves otherwise."
file: internal/judge/traffic.go
in: "answerOf"
find: "record.Stilled != \"\""
replace: "false"
package: ./internal/drive/clocktest
expect: "fails a copy whose SVG picture moves otherwise, although both are held still"
