id: clock-view-transition-never-ends
why: "Fixed bug: no frame was drawn when a view transition ended, so it finished only at the next checkpoint."
file: internal/drive/page/animations.js
find: "startsWith('::view-transition')) return true;"
replace: "startsWith('::view-transition')) return false;"
package: ./internal/drive/clocktest
expect: "Motion under the clock runs a view transition to its end"
