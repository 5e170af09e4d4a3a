id: verdict-missing-screenshots
why: 'Rule: two missing screenshots are not the same picture.'
file: internal/judge/pixels.go
in: (*treeWalk).comparePixels
find: 'len(shot) == 0'
replace: 'false'
package: ./internal/judge
expect: 'Pixels are unobserved without screenshots that can be read'
