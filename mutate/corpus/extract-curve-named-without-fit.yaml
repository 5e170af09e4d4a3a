id: extract-curve-named-without-fit
why: 'Rule: a measured curve gets a customary name only if that curve fits the samples.'
file: extract/internal/curve/measure.go
in: fit
find: |-
  leastError > tolerance+grain(all)
replace: |-
  false
package: ./extract/internal/curve
expect: "Measure gives no name to a curve that is not a customary one"
