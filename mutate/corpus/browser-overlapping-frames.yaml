id: browser-overlapping-frames
why: "Fixed bug: two pages drew frames at once, which ended Chromium's GPU process."
file: internal/chromium/frames.go
in: "(*Browser).BeginFrame"
find: "<-reply.Done()"
replace: ""
package: ./internal/chromium
expect: "A pool has pages take turns at their frames"
