id: extract-late-first-frame
why: 'Fixed bug: a tween whose first frame came after its start was measured too short.'
file: extract/internal/curve/measure.go
in: fit
find: |-
  []float64{first, first - gap, start, start + duration - rounded}
replace: |-
  []float64{first, start}
package: ./extract/internal/curve
expect: "Measure finds the duration and the curve that began before the first frame"
