id: clock-webgl-slowed-silently
why: "Rule: a slowed loop is reported, because less of it was seen."
file: internal/drive/page/webgl.js
find: |-
  webgl.slowed = true;
replace: ""
package: ./internal/drive/clocktest
expect: "A canvas under the clock slows only a WebGL loop whose every frame must be drawn, and says so"
