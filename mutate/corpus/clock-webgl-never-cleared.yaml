id: clock-webgl-never-cleared
why: "Rule: a preserved WebGL buffer must be cleared as the browser would, or both sides are equally wrong."
file: internal/drive/page/webgl.js
find: |-
  clearAsBrowserWould(state.gl);
replace: |-
  void 0;
package: ./internal/drive/clocktest
expect: "A canvas under the clock clears a WebGL canvas between frames, as the browser would"
