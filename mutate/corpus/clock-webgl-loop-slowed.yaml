id: clock-webgl-loop-slowed
why: "Fixed bug: every loop on a large WebGL canvas was slowed, so what it did after many frames was never seen."
file: internal/drive/page/webgl.js
find: |-
  if (call.onScreen && reason === 'replaced') continue;
replace: ""
package: ./internal/drive/clocktest
expect: "A canvas under the clock gets every frame of a WebGL loop, and shows the last one that it drew"
