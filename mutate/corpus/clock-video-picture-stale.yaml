id: clock-video-picture-stale
why: "Rule: a video shows the picture for its page time."
file: internal/drive/page/posing.js
find: |-
  if (config.virtual) showMedia();
replace: ""
package: ./internal/drive/clocktest
expect: "plays a video in page time, and shows its picture for each checkpoint"
