id: clock-video-source-overlooked
why: "Fixed bug: on a busy machine a video's second source was sometimes never tried, and an unchanged page failed."
file: internal/drive/page/media.js
find: |-
  media.insertBefore(next, next.nextSibling);
replace: |-
  void 0;
package: ./internal/drive/clocktest
expect: "loads a video's second source, although it came after a pause"
