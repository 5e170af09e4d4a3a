id: verdict-one-pixel
why: 'Rule: by default a single pixel counts.'
file: gate/pixels.go
in: (*treeWalk).comparePixels
find: 'w.tolerance.Pixels'
replace: 'w.tolerance.Pixels + 1'
package: ./gate
expect: 'Pixels fail on one pixel of one shade'
