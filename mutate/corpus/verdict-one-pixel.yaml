id: verdict-one-pixel
why: 'Rule: by default a single pixel counts.'
file: internal/judge/pixels.go
in: (*treeWalk).comparePixels
find: 'w.tolerance.Pixels'
replace: 'w.tolerance.Pixels + 1'
package: ./internal/judge
expect: 'Pixels fail on one pixel of one shade'
