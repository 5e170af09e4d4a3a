id: drive-touch-never-delivered
why: "Fixed bug: a touch waited for a displayed frame that never came, so each swipe used up the time budget."
file: internal/drive/input.go
in: "(*Page).input"
find: "p.drawFrame(ctx, composited)"
replace: "p.drawFrame(ctx, false)"
package: ./internal/drive/clocktest
expect: "gives each touch of a swipe to the page at its own page time"
