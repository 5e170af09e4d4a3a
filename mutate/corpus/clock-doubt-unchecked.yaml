id: clock-doubt-unchecked
why: "Fixed bug: a page that waited for performance entries stayed unfinished on both sides, and passed."
file: gate/controls.go
in: (*run).doubtsClock
find: "return passes &&"
replace: "return false && passes &&"
package: ./capture
expect: "A page that shows less under clonegate's clock"
