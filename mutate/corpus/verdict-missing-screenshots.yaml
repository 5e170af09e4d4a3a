id: verdict-missing-screenshots
why: 'Rule: two missing screenshots are not the same picture.'
file: gate/pixels.go
in: (*treeWalk).comparePixels
find: 'len(shot) == 0'
replace: 'false'
package: ./gate
expect: 'Pixels are unobserved without screenshots that can be read'
