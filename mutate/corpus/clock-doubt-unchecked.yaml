id: clock-doubt-unchecked
why: "Fixed bug: a page that waited for performance entries stayed unfinished on both sides, and passed."
file: gate/controls.go
in: (*run).doubtsClock
find: "!r.setup.RealClock"
replace: "false"
package: ./capture
expect: "A page that shows less under clonegate's clock is held against a plain load unasked, and gets no PASS"
