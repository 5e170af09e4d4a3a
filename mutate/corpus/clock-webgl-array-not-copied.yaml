id: clock-webgl-array-not-copied
why: "Rule: a held WebGL call must not see what the page writes into its array later."
file: internal/drive/page/webgl.js
find: |-
  args.map(copyOf)
replace: |-
  args
package: ./internal/drive/clocktest
expect: "A canvas under the clock gets every frame of a WebGL loop, and shows the last one that it drew"
