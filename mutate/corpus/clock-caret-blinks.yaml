id: clock-caret-blinks
why: "Rule: the caret is held still for a screenshot."
file: internal/drive/page/stillness.js
find: |-
  caret-animation: manual
replace: ""
package: ./internal/drive/clocktest
expect: "Motion under the clock shows the same caret at every checkpoint in one whose style resets all"
