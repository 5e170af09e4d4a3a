id: clock-fullscreen-unseen
why: "Fixed bug: a full-screen button hung the drive. The request is refused now, and must still be compared."
file: internal/drive/page/fullscreen.js
find: |-
  tellDriver('fullscreen', element.localName);
replace: ""
package: ./internal/drive/clocktest
expect: "refuses full screen to a page that was told that it may ask, and notes the request"
