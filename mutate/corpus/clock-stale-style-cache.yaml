id: clock-stale-style-cache
why: "Fixed bug: a property that a script changed in a style sheet was read from the cache."
file: internal/drive/page/main.js
find: "    installSheetWatch();\n"
replace: ""
package: ./internal/drive/clocktest
expect: "Motion under the clock reads a style that changes with no change to the element"
