id: clock-animations-stand-still
why: "Rule: the document timeline is stopped, so animations that are not advanced look alike on any two sides."
file: internal/drive/page/stepping.js
find: "    advanceAnimations(ms);\n"
replace: ""
package: ./internal/drive/clocktest
expect: "Motion under the clock holds each kind of animation at its exact place, in closed shadow roots too"
