id: clock-webgl-never-cleared
why: "Rule: a preserved WebGL buffer must be cleared as the browser would, or both sides are equally wrong."
file: internal/drive/page/canvas.js
find: "clearAsBrowserWould(gl);\n    state"
replace: "void 0;\n    state"
package: ./internal/drive/clocktest
expect: "Motion under the clock clears a WebGL canvas between frames, as the browser would"
