id: sweep-skips-covered-band
why: "Fixed bug: the sweep stepped a whole screen, so nothing saw the band behind a fixed bar."
file: internal/explore/sweep.go
in: "(*axis).advance"
find: |-
  max(size-lead-trail, size/3, 1)
replace: |-
  max(size, 1)
package: ./internal/explore
expect: "A sweep steps by what fixed bars leave uncovered"
