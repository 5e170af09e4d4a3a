id: clock-video-picture-stale
why: "Rule: a video shows the picture for its page time."
file: internal/drive/read.go
in: "(*Observer).holdStill"
find: |-
  err == nil && video
replace: |-
  err == nil && video && false
package: ./internal/drive/clocktest
expect: "plays a video in page time, and shows its picture for each checkpoint"
