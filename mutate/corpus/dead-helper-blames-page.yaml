id: dead-helper-blames-page
why: "Fixed bug: Chromium replaced a dead helper process, and what that lost gave FAIL for an unchanged page."
file: internal/chromium/health.go
in: "(*Browser).examine"
find: "!alive[id]"
replace: "!alive[id] && false"
package: ./cmd/internal/bench
expect: "TestFaults/GPU process killed"
